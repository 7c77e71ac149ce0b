"""Working out which columns of a table hold the faces, counts, dice and players."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from rollbook.audit.record.cells import folded, is_dice, is_number
from rollbook.audit.record.text import Line, RecordError
from rollbook.errors import InvalidValueError, shown

T = TypeVar("T")

_FACE = {"face", "faces", "face value", "die face", "natural", "natural roll", "side", "pips"}
_PERHAPS_FACE = {
    *("result", "results", "value", "values", "outcome", "total", "sum", "score", "number"),
    *("roll", "rolls", "rolled", "die roll", "dice roll", "roll result", "roll value"),
}
_COUNT = {"count", "counts", "frequency", "freq", "times", "times rolled", "tally", "occurrences"}
_PERHAPS_COUNT = {"n", "observed", "rolls", "total", "number", "amount", "quantity"}
_DIE = ("die", "sides", "die type", "dice type", "die size", "dice", "expression", "formula")
_PLAYER = ("player", "player name", "roller", "who", "name", "character", "user", "seat")
_KNOWN = {*_FACE, *_PERHAPS_FACE, *_COUNT, *_DIE, *_PLAYER}
_NUMBERED_TITLE_ROWS = 10


@dataclass(frozen=True)
class Layout:
    rows: Sequence[Line]
    """The first rows of data."""
    header: Line | None
    faces: dict[int, str]
    """Each column of faces, with the die that its heading names, or ""."""
    count: int | None
    die: int | None
    player: int | None
    width: int


def find_layout(top: Sequence[Line], highest_face: int) -> Layout:
    """The layout that the top of a file shows. No face is over `highest_face`."""
    header, rows = _split(top)
    width = len(header.cells) if header else _commonest([len(row.cells) for row in rows])
    columns = {place: [row.cell(place) for row in rows] for place in range(width)}
    columns = {place: [*filter(None, cells)] for place, cells in columns.items() if any(cells)}
    names = {place: _name(header.cell(place)) if header else "" for place in columns}

    def named(wanted: Sequence[str]) -> int | None:
        return next((at for name in wanted for at in columns if names[at] == name), None)

    player = named(_PLAYER)
    numeric = {at: cells for at, cells in columns.items() if _mostly(is_number, cells)}
    numeric = {at: cells for at, cells in numeric.items() if at != player}
    line = header or rows[0]
    faces, count = _faces_and_count(numeric, names, line, highest_face)
    if count is None and header and any(_name(cell) in _COUNT for cell in header.cells):
        raise RecordError(line.number, "the column of counts has no numbers; fill or remove it")
    die = named(_DIE)
    if die is None or die in faces:
        die = next((at for at, cells in columns.items() if _mostly(is_dice, cells)), None)
    if header is None:
        words = [at for at in columns if at != die and not columns[at][0][0].isdigit()]
        words = [at for at in words if at not in numeric]
        if len(words) > 1:
            raise RecordError(
                line.number, "it is not clear which column is the player; add a row of headings"
            )
        player = words[0] if words else None
    dice = {at: line.cell(at) if is_dice(line.cell(at)) else "" for at in faces}
    return Layout(rows, header, dice, count, die, player, width)


def _split(top: Sequence[Line]) -> tuple[Line | None, Sequence[Line]]:
    """The headings, and the rows below them. Whatever is above those is a title."""
    shapes = [tuple(map(is_number, line.cells)) for line in top]
    if not any(map(any, shapes)):
        where = f" in its first {len(top)} rows" if len(top) > 1 else ""
        raise InvalidValueError(
            f"the file has no rolls{where}; give one face a line, a table with a column headed "
            "face, or a table of face,count"
        )
    usual = _commonest([shape for shape in shapes if any(shape)])
    numbered = [column for column, is_numeric in enumerate(usual) if is_numeric]
    start = next(
        place for place, line in enumerate(top) if all(is_number(line.cell(at)) for at in numbered)
    )
    headings = []
    for place, line in enumerate(top[: min(start + _NUMBERED_TITLE_ROWS, len(top) - 1)]):
        known = sum(_name(cell) in _KNOWN for cell in line.cells)
        fits = place < start and len(line.cells) >= len(usual)
        # A title can hold a number too, so two known headings mark the start even below it.
        if not any(shapes[place]) and (known > 1 or (fits and (known or _names_dice(line)))):
            headings.append((known, len(line.cells), -place))
    if not headings:
        while start and _is_mistyped_roll(top[start - 1], len(usual)):
            start -= 1
        return None, top[start:]
    place = -max(headings)[2]
    return top[place], top[place + 1 :]


def _faces_and_count(
    numeric: dict[int, list[str]], names: dict[int, str], line: Line, highest_face: int
) -> tuple[list[int], int | None]:
    def called(wanted: set[str]) -> list[int]:
        return [place for place in numeric if names[place] in wanted]

    count = next(iter(called(_COUNT)), None)
    if by_die := [place for place in numeric if is_dice(line.cell(place))]:
        if count is None or len(by_die) == 1:
            return by_die, count
        raise RecordError(line.number, "one count cannot be for several dice; keep one of them")
    faces = called(_FACE) or called(_PERHAPS_FACE)
    if len(faces) > 1 and count is None:
        in_order = [place for place in faces if _is_numbering(numeric[place])]
        rest = [place for place in faces if place not in in_order]
        if len(in_order) == len(rest) == 1:
            # 1, 2, 3 are the numbers of rolls, or the faces in a table of counts.
            if names[rest[0]] not in _PERHAPS_COUNT or len(numeric[in_order[0]]) > highest_face:
                faces = rest
            elif names[in_order[0]] not in ("roll", "rolls", "number"):
                return in_order, rest[0]
    if not faces:
        faces = [place for place in numeric if place != count]
        if len(faces) > 1:
            faces = [place for place in faces if names[place] not in _DIE]
    if len(faces) == 1:
        others = [at for at in called(_PERHAPS_COUNT) if at != faces[0]]
        if count is None and _is_distinct(numeric[faces[0]]):
            count = next((at for at in others if not _is_numbering(numeric[at])), None)
        return faces, count
    if len(faces) == 2 and count is None and _is_distinct(numeric[faces[0]]):
        sizes = [re.sub(r"[.,]0\d?$|\D", "", cell) for cell in numeric[faces[1]]]
        if any(int(size or 0) > highest_face for size in sizes):  # too large to be faces
            return faces[:1], faces[1]
    if not faces:
        raise RecordError(line.number, "no column holds faces; add one, and head it face")
    raise RecordError(
        line.number,
        f"in {shown(', '.join(line.cells))}, it is not clear which column holds the faces. Give "
        "one roll a row, under the heading face, or head a table of counts face,count",
    )


def _is_mistyped_roll(line: Line, width: int) -> bool:
    """Such a row must be refused, and not passed over as a title."""
    alike = (is_dice(cell) or re.fullmatch(r"\d{1,3}\D?", cell) for cell in line.cells)
    return len(line.cells) == width and any(alike)


def _names_dice(line: Line) -> bool:
    return all(map(is_dice, filter(None, line.cells)))


def _name(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[(\[].*", "", folded(heading))))


def _is_numbering(cells: Sequence[str]) -> bool:
    """Whether a column counts the rows off, perhaps starting again now and then."""
    steps = [int(b) - int(a) if (a + b).isdecimal() else None for a, b in itertools.pairwise(cells)]
    return 1 in steps and steps.count(0) + steps.count(1) >= 0.8 * len(steps)


def _is_distinct(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells)


def _mostly(test: Callable[[str], bool], cells: Sequence[str]) -> bool:
    return 2 * sum(map(test, cells)) >= len(cells)


def _commonest(values: Sequence[T]) -> T:
    return Counter(values).most_common(1)[0][0]
