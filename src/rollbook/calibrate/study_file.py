"""Writing and reading study.json. It is data: nothing that it names is imported here."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rollbook.calibrate.errors import StudyError
from rollbook.canonical import Json
from rollbook.errors import shown
from rollbook.files import SAMPLE_BYTES, encoding_of

FORMAT = "rollbook-study"
FORMAT_VERSION = 1

_MARK = re.compile(rb'"format"\s*:\s*"rollbook-(study|log)"')
_OPENING_FENCE = re.compile(r"(\s*)```\w*")
_CHUNK = 1 << 16


def is_study(path: str | os.PathLike[str]) -> bool:
    """Whether a file is a study.json, whatever it is called."""
    if not os.path.isfile(path):  # noqa: PTH113  (never raises, and a pipe must not be read)
        return False
    with Path(path).open("rb") as file:
        before = b""
        while chunk := file.read(_CHUNK):
            # Without its zero bytes, the ASCII in UTF-16 reads as it does in UTF-8.
            text = before + chunk.replace(b"\0", b"")
            if found := _MARK.search(text):
                return found[1] == b"study"
            before = text[-100:]
    return False


def study_lines(summary: dict[str, Json], games: Iterable[str]) -> Iterator[str]:
    """The text of study.json: the summary, then each game's JSON on a line of its own.

    It is all ASCII, so that it survives a pipe of any encoding.
    """
    head = {"format": FORMAT, "version": FORMAT_VERSION, **summary}
    yield json.dumps(head, indent=1, allow_nan=False).removesuffix("\n}")
    yield ',\n "games": ['
    separator = "\n  "
    for game in games:
        yield separator + game
        separator = ",\n  "
    yield "\n ]\n}\n"


def read_text(path: Path) -> str:
    """A text file, however an editor or a shell saved it."""
    content = path.read_bytes()
    try:
        text = content.decode(encoding_of(content[:SAMPLE_BYTES]))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise StudyError(f"{path}: line {line} is not UTF-8; save the file as UTF-8") from None
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if fence := _OPENING_FENCE.match(text):  # as when it is pasted from the manual
        return fence[1] + text[fence.end() :].rstrip().removesuffix("```")
    return text


def read_document(path: Path) -> dict[str, Json]:
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise StudyError(f"{path} is cut off, or is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise StudyError(f"{path} is not a study; give a study.json from rollbook calibrate --out")
    if document.get("version") not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise StudyError(
            f"{path} has version {shown(document.get('version'))} of the study format, and this "
            f"Rollbook reads version {FORMAT_VERSION}; upgrade Rollbook"
        )
    return document
