"""Keeping the logs of one sitting, and of the crash that may end it."""

from __future__ import annotations

import itertools
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rollbook.canonical import Json, to_json
from rollbook.engine import Failure, Match
from rollbook.errors import InvalidValueError, RollbookError
from rollbook.play.text import command_line, games_traceback
from rollbook.printable import printable_lines


class Crash(Exception):
    """The game raised. `match` stands just before the action that did it, if an action did."""

    def __init__(
        self, match: Match, error: Exception, seat: int | None = None, action: Json = None
    ) -> None:
        super().__init__(error)
        self.match, self.error = match, error
        try:
            self.failure = Failure.of(error, seat, to_json(action))
        except RollbookError:  # the fault was that the action cannot be logged
            self.failure = Failure.of(error)


class Recorder:
    """Saves each match to `path`; after the first, under a numbered name beside it."""

    def __init__(self, path: Path | None, replay_flags: Sequence[str] = ()) -> None:
        if path is not None:
            _check_writable(path)
        self._path = path
        self._flags = replay_flags
        self._saved = False

    @contextmanager
    def recording(self, match: Match) -> Iterator[None]:
        """Save the match however the block ends. A crash is saved even where no file was named."""
        try:
            yield
        except Crash as crash:
            print(games_traceback(crash.error), file=sys.stderr)
            self._save_crash(crash)
            raise
        except BaseException:
            self._save(match)
            raise
        self._save(match)

    def _save(self, match: Match) -> None:
        # Leaving at a title screen must not put an empty run in the place of an earlier one.
        if self._path is None or not _has_begun(match):
            return
        path = self._write(match, self._next_path(self._path), None)
        print(f"Recorded. Check it with: {command_line('replay', path, *self._flags)}")

    def _save_crash(self, crash: Crash) -> None:
        if self._path is None:
            stem = "".join(c if c.isalnum() else "-" for c in crash.match.game.name)
            wanted = _unused(Path(f"{stem}-crash.jsonl"))
        else:
            wanted = self._next_path(self._path)
        path = self._write(crash.match, wanted, crash.failure)
        replay = command_line("replay", path, *self._flags)
        print(
            f"\nThe game crashed. {printable_lines(str(path))} holds the run that led there.",
            f"  See it again:  {replay}",
            f"  Cut it down:   {replay} --shrink",
            sep="\n",
            file=sys.stderr,
        )

    def _next_path(self, first: Path) -> Path:
        path = _unused(first) if self._saved and first.is_file() else first
        self._saved = True
        return path

    def _write(self, match: Match, path: Path, failure: Failure | None) -> Path:
        try:
            match.save(path, whole=True, failure=failure)
        except OSError as error:  # a run cannot be played again, so it is kept somewhere
            print(printable_lines(f"{path} cannot be written: {error.strerror}"), file=sys.stderr)
            path = Path(tempfile.mkdtemp(prefix="rollbook-")) / path.name
            match.save(path, whole=True, failure=failure)
        return path


def _has_begun(match: Match) -> bool:
    return any(entry.action != "tick" for entry in match.entries())


def _check_writable(path: Path) -> None:
    if path.is_dir():
        raise InvalidValueError(f"{path} is a folder; give --record the name of a file")
    if not path.parent.is_dir():
        raise InvalidValueError(f"there is no folder {path.parent} to record in; make it first")


def _unused(path: Path) -> Path:
    stem, dot, suffixes = path.name.partition(".")
    numbered = (path.with_name(f"{stem}-{n}{dot}{suffixes}") for n in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not each.exists())
