"""Reading `--option NAME=VALUE`."""

from __future__ import annotations

import json
from collections.abc import Iterable

from rollbook.canonical import Json
from rollbook.errors import InvalidValueError, shown


def parse_options(texts: Iterable[str]) -> dict[str, Json]:
    """Each value is JSON, or else plain text."""
    return dict(map(_option, texts))


def _option(text: str) -> tuple[str, Json]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals):
        raise InvalidValueError(f"the option {shown(text)} is not of the form NAME=VALUE")
    try:
        return name.strip(), json.loads(value)
    except (ValueError, RecursionError):
        return name.strip(), value.strip()
