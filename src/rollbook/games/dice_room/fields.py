"""Reading the fields of an action, which may come from anyone's log."""

from __future__ import annotations

from typing import Any, TypeAlias, TypeVar

from rollbook.canonical import Json
from rollbook.errors import RuleError, shown

T = TypeVar("T")
Action: TypeAlias = dict[str, Json]
State: TypeAlias = dict[str, Any]

_IN_WORDS = {str: "text", int: "a whole number", bool: "true or false", dict: "an object"}


def field(action: Action, name: str, kind: type[T], default: T | None = None) -> T:
    value = action.get(name, default)
    if type(value) is not kind:
        raise RuleError("bad action", f'"{name}" is {shown(value)}, and must be {_IN_WORDS[kind]}')
    return value


def number(action: Action, name: str, least: int, most: int, default: int | None = None) -> int:
    value = field(action, name, int, default)
    if not least <= value <= most:
        raise RuleError("bad action", f'"{name}" is {shown(value)}; use {least:,} to {most:,}')
    return value
