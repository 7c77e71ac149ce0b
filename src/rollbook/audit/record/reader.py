"""Auditing a file, whichever kind it is."""

from __future__ import annotations

import functools
import itertools
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rollbook.audit.auditor import Audit, Progress, audit_log
from rollbook.audit.die import die_for
from rollbook.audit.record.cells import folded
from rollbook.audit.record.guess import FacesSeen
from rollbook.audit.record.table import RecordedRoll, Table
from rollbook.audit.record.text import RecordError, Sheet
from rollbook.audit.report import Report
from rollbook.errors import InvalidValueError
from rollbook.luck import Mode

_SPELLINGS_KEPT = 10_000
_ROWS_A_STEP = 2_000


def audit_file(
    path: str | os.PathLike[str],
    die: int | str | None = None,
    *,
    game: Any = None,
    modes: Iterable[type[Mode]] = (),
    progress: Progress | None = None,
) -> Report:
    """The finished report on a Rollbook log, a list or table of rolls, or a table of counts.

    `die` is for a record, and `game` and `modes` are for a log, as in `replay`.
    """
    named_die, modes = None if die is None else die_for(die), tuple(modes)
    with _rereadable(Path(path)) as file:
        sheet = Sheet(file)
        if not sheet.is_log:
            if game is not None or modes:
                raise InvalidValueError("this is not a log, so leave out --game and --mode")
            return _audit_table(Table(sheet, named_die), progress)
        if die is not None:
            raise InvalidValueError("a log names its own dice, so leave out --die")
        return audit_log(file, game, modes=modes, progress=progress).report(finished=True)


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
        return
    with path.open("rb") as pipe, tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "rolls")
        with copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy


def _audit_table(table: Table, progress: Progress | None) -> Report:
    """The table is read twice: to check it and learn its die and players, and to audit it."""
    faces, spellings, rows = FacesSeen(), Counter[str](), 0
    for roll in _watched(table.rolls(), None, progress):
        rows += 1
        if roll.die is None:
            faces.add(roll.line, roll.face, roll.times)
        if len(spellings) < _SPELLINGS_KEPT or roll.player in spellings:
            spellings[roll.player] += 1
    guess = die_for(faces.sides()) if faces else None
    # Each player goes by their commonest spelling.
    players = {_player_key(name): name for name, _ in reversed(spellings.most_common())}

    def whose(roll: RecordedRoll) -> tuple[Any, str]:
        name = _player_key(roll.player)
        return roll.die or guess, players.get(name, name)

    audit, listed = Audit(), dict[object, int]()
    again = _watched(table.rolls(), rows, progress)
    for (kind, player), rolls in itertools.groupby(again, whose):
        if not table.of_counts:
            audit.add(kind, (roll.face for roll in rolls), player or None)
            continue
        for line, _, _, face, times in rolls:
            if (first := listed.setdefault((kind.name, player, face), line)) != line:
                raise RecordError(
                    line,
                    f"the face {face} has a count on line {first} too; add them up, or if these "
                    "are single rolls, remove the column of counts",
                )
            if times:
                audit.add_counts(kind, {face: times}, player or None)
    report = audit.report(finished=True)
    if not report.rolls:
        raise InvalidValueError("the file has no rolls; give at least one")
    if guess is None:
        return report
    note = f"No die was named, so this is taken for a {guess.name}. If it is not, use --die."
    return replace(report, notes=(note, *report.notes))


@functools.lru_cache(maxsize=1024)
def _player_key(name: str) -> str:
    return folded(name).rstrip(".")


def _watched(
    rolls: Iterator[RecordedRoll], total: int | None, progress: Progress | None
) -> Iterator[RecordedRoll]:
    for done, roll in enumerate(rolls):
        if progress is not None and not done % _ROWS_A_STEP:
            progress(done, total)
        yield roll
