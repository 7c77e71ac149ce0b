"""From a file's bytes to rows of cells."""

from __future__ import annotations

import csv
import functools
import re
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rollbook.engine.records import FORMAT
from rollbook.errors import InvalidValueError
from rollbook.files import GZIP_MARK, SAMPLE_BYTES, encoding_of

MAX_LINE_CHARACTERS = 100_000
SAMPLE_ROWS = 200
"""How much of the top of a file its layout is worked out from."""

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ONE_COLUMN = "\x1f"  # a separator that nobody types


class RecordError(InvalidValueError):
    """A record of rolls cannot be read. `line` counts from 1, as an editor does."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(line, problem)
        self.line, self.problem = line, problem

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"


class Line(NamedTuple):
    number: int
    cells: list[str]
    """Trimmed, and without the empty ones at the end."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Sheet:
    """A text file as a table, which can be read from the top any number of times."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            start = file.read(SAMPLE_BYTES)
        if start.startswith(_WORKBOOK_MARKS):
            raise InvalidValueError("this is a workbook or an archive; save the rolls as CSV")
        self._encoding = encoding_of(start)
        with closing(self._text_lines()) as lines:
            top = list(
                islice((line[:-1].lstrip(" ") for line in lines if line.strip()), SAMPLE_ROWS)
            )
        self.is_log = start.startswith(GZIP_MARK) or any(f'"{FORMAT}"' in line for line in top)
        if not self.is_log and top and re.match(r'\{|\[\s*($|[\d{"\[].*[,\]]$)', top[0]):
            raise InvalidValueError("this is JSON, and not a Rollbook log; save the rolls as CSV")
        self.separator = _separator_of(top)

    def lines(self) -> Generator[Line, None, None]:
        """The rows that are not empty."""
        number = 1
        with closing(self._text_lines()) as text:
            rows = csv.reader(text, delimiter=self.separator, skipinitialspace=True, strict=True)
            try:
                for row in rows:
                    cells = [cell.strip() for cell in row]
                    while cells and not cells[-1]:
                        cells.pop()
                    if cells and not (len(cells) == 1 and cells[0].startswith(("# ", "```"))):
                        yield Line(number, cells)
                    number = rows.line_num + 1
            except csv.Error:
                raise RecordError(
                    number, "a quotation mark here is not closed where its cell ends; mend it"
                ) from None

    def _text_lines(self) -> Generator[str, None, None]:
        errors = "surrogateescape" if self._encoding == "utf-8" else "replace"
        with self._path.open(encoding=self._encoding, errors=errors) as file:
            read = functools.partial(file.readline, MAX_LINE_CHARACTERS + 1)
            for number, line in enumerate(iter(read, ""), 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise RecordError(
                        number,
                        f"it is over the limit of {MAX_LINE_CHARACTERS:,} characters; put each "
                        "roll on a line of its own",
                    )
                if not line.isascii():
                    line = _mended(line)
                if "\x1b" in line:  # colours, from a tool's output that was saved
                    line = re.sub(r"\x1b\[[\d;]*m", "", line)
                yield line.replace("\0", "").rstrip(" \n\x1a") + "\n"


def _mended(line: str) -> str:
    """A line that is not UTF-8 is taken for what Excel saves in the West."""
    try:
        line.encode()
    except UnicodeEncodeError:
        line = line.encode(errors="surrogateescape").decode("cp1252", "replace")
    return line.replace("\ufeff", "").replace("\u200b", "")


def _separator_of(top: list[str]) -> str:
    lines = [line for line in top if re.search(r"\d", line)] or top
    # 4,0 is a face with a decimal comma. In a table of counts, no line comes twice.
    if _most(re.fullmatch(r"-?\d+,0+", line) for line in lines) and len(lines) > len(set(lines)):
        return _ONE_COLUMN
    for separator in "\t;|, ":
        if _most(separator in line for line in lines):
            return separator
    return _ONE_COLUMN


def _most(findings: Iterable[object]) -> bool:
    found = [bool(each) for each in findings]
    return 2 * sum(found) > len(found)
