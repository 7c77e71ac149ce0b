"""The rolls of a table, row by row, each checked."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from rollbook.audit.auditor import check_tally
from rollbook.audit.die import COMMON_SIDES, Die, die_for
from rollbook.audit.record.cells import decimal_mark, folded, is_number, whole_number
from rollbook.audit.record.layout import find_layout
from rollbook.audit.record.text import SAMPLE_ROWS, Line, RecordError, Sheet
from rollbook.dice import NotationError, OddsBudgetError
from rollbook.errors import InvalidValueError, RollbookError, shown

MAX_DICE = 256
MAX_NAME = 200
_FOOTERS = ("total", "totals", "grand total", "sum")


class RecordedRoll(NamedTuple):
    line: int
    die: Die | None
    """None where neither the table nor the caller names one."""
    player: str
    face: int
    times: int


class Table:
    def __init__(self, sheet: Sheet, die: Die | None) -> None:
        self._sheet, self._named_die = sheet, die
        with closing(sheet.lines()) as lines:
            top = list(islice(lines, SAMPLE_ROWS))
        self._layout = layout = find_layout(top, die.bins[-1][1] if die else COMMON_SIDES[-1])
        self.of_counts = layout.count is not None
        self._dice: dict[str, Die] = {}
        self._marks = {
            column: decimal_mark(
                [row.cell(column) for row in layout.rows],
                sheet.separator,
                counts=column == layout.count,
            )
            for column in range(layout.width)
        }

    def rolls(self) -> Iterator[RecordedRoll]:
        layout = self._layout
        for line in self._data():
            try:
                if len(line.cells) > layout.width:
                    line = self._fitted(line)
                player = _player(line.cell(layout.player))
                count = 1
                if layout.count is not None:
                    count = check_tally(self._number(line, layout.count, "count"))
                for column, heading in layout.faces.items():
                    if len(layout.faces) == 1 or line.cell(column):
                        die = self._die(heading or line.cell(layout.die))
                        face = self._number(line, column, "face")
                        if die is not None and count:
                            die[face]  # refuses a face that the die cannot show
                        yield RecordedRoll(line.number, die, player, face, count)
            except RollbookError as error:
                raise RecordError(line.number, str(error)) from None

    def _data(self) -> Iterator[Line]:
        """The rows below the headings, without repeats of those, or a row of totals at the end."""
        header, first = self._layout.header, self._layout.rows[0].number
        held = None
        for line in self._sheet.lines():
            if line.number >= first and (header is None or line.cells != header.cells):
                if held is not None:
                    yield held
                held = line
        if held is not None and folded(next(filter(None, held.cells))).rstrip(":") not in _FOOTERS:
            yield held

    def _fitted(self, line: Line) -> Line:
        """A row with more cells than the table has columns."""
        width = self._layout.width
        extra = line.cells[width:]
        split_count = self._layout.count == width - 1 and self._sheet.separator in ", "
        if split_count and all(re.fullmatch(r"\d{3}", cell) for cell in extra):
            return Line(line.number, [*line.cells[: width - 1], " ".join(line.cells[width - 1 :])])
        if any(map(is_number, extra)):
            raise InvalidValueError(
                f"this row has {len(line.cells)} cells, and the table {width}; give one roll a "
                f"row, and put quotation marks round a cell that holds {self._sheet.separator!r}"
            )
        return line

    def _number(self, line: Line, column: int, what: str) -> int:
        return whole_number(line.cell(column), self._marks[column], what)

    def _die(self, text: str) -> Die | None:
        if not text:
            if self._named_die is None and self._layout.die is not None:
                raise InvalidValueError("the die is missing; fill it in, or name one with --die")
            return self._named_die
        die = self._dice.get(text)
        if die is None:
            if len(self._dice) >= MAX_DICE:
                raise InvalidValueError(f"there are over {MAX_DICE} kinds of die; split the file")
            die = self._dice[text] = _die_in(text)
            if self._named_die is not None and die.name != self._named_die.name:
                raise InvalidValueError(
                    f"this is a roll of {die.name}, and --die says {self._named_die.name}; leave "
                    "--die out, since the file names its dice"
                )
        return die


def _die_in(text: str) -> Die:
    if re.match(r"d\d+:\d", text):  # dice that a mode bent would be taken for loaded ones
        raise InvalidValueError(
            "this is a Dice Room's table of totals; audit the room's log instead, which knows "
            "each die's mode"
        )
    if is_number(text):
        return die_for(whole_number(text, None, "number of sides"))
    try:
        return die_for(text)
    except OddsBudgetError:
        raise
    except NotationError:
        raise InvalidValueError(
            f"{shown(text)} is not a die such as d20 or 2d6; mend it. To audit named dice apart, "
            "head their column player"
        ) from None


@functools.lru_cache(maxsize=1024)
def _player(text: str) -> str:
    if len(text) > MAX_NAME:
        raise InvalidValueError(f"the player's name is over {MAX_NAME} characters; shorten it")
    return " ".join(unicodedata.normalize("NFC", text).split())
