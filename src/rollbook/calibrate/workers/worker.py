"""The inside of a worker: a process that plays the games of one study, one at a time."""

from __future__ import annotations

import contextlib
import inspect
import os
import pickle
import queue
import sys
import threading
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any

from rollbook import clock
from rollbook.bots.catalogue import find_bot
from rollbook.bots.playing import OutOfTime
from rollbook.calibrate import sources
from rollbook.calibrate.design import Design
from rollbook.calibrate.errors import StudyError
from rollbook.calibrate.records import Description, Ended, Host, Record, record_of
from rollbook.calibrate.settings import Study
from rollbook.calibrate.workers.match_host import MatchHost
from rollbook.calibrate.workers.watchdog import Watchdog
from rollbook.engine import Failure
from rollbook.engine.game import find_game
from rollbook.errors import RollbookError
from rollbook.tracebacks import raised_at

IDLE_SECONDS = 600
"""A worker that a cluster's client has forgotten ends by itself."""


class _Service:
    """Each method answers the request of its name."""

    host: Host | None = None

    def open(self, study: Study, source_names: Sequence[str]) -> Description:
        self._study = study
        sys.path.append(str(Path.cwd()))
        # A machine in a cluster may have no such folder, and the game installed instead.
        if study.folder != "." and Path(study.folder).is_dir():
            os.chdir(study.folder)
            sys.path.insert(0, str(Path.cwd()))
        self._paths = sources.locate(source_names, ".")
        self._loaded = sources.hash_files(self._paths)
        self._watchdog = Watchdog(study.timeout)
        self.host, self._packages = _host_for(study)
        description = self.host.description
        self._design = Design(study, description.seats, description.factors)
        return description

    def play(self, numbers: Sequence[int]) -> list[Record]:
        records = [self._play_one(number) for number in numbers]
        self._watchdog.rest()
        return records

    def find_sources(self) -> tuple[dict[str, str], dict[str, str]]:
        return sources.find_sources(self._study, self._packages)

    def hashes(self) -> dict[str, str]:
        """A file that was changed and put back still differs, if it was loaded in between."""
        now = sources.hash_files(self._paths)
        return now | dict.fromkeys(sources.changed(self._loaded, now), "changed")

    def _play_one(self, number: int) -> Record:
        assert self.host is not None
        block, bots = self._design.game(number)
        started = self._watchdog.start()
        try:
            try:
                ended = self.host.play(block, bots)
            finally:
                self._watchdog.stop()
        except OutOfTime as error:
            ended = Ended("timeout", error=str(error), details=traceback.format_exc())
        except BaseException as error:  # a game that calls sys.exit() has failed too
            details = traceback.format_exc()
            ended = Ended("exception", error=Failure.of(error).error, details=details)
        return record_of(self._design, number, ended, clock.seconds() - started)


def serve() -> None:
    requests, replies = _take_standard_streams()
    service = _Service()
    inbox: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()

    def leave() -> None:
        if service.host is not None:
            service.host.close()
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            sys.stdout.flush()
        os._exit(0)

    def listen() -> None:
        # On a thread, so that the worker ends with its parent even in the middle of a game.
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                inbox.put(pickle.load(requests))
        leave()

    threading.Thread(target=listen, daemon=True).start()
    with contextlib.suppress(queue.Empty, OSError, KeyboardInterrupt):
        while True:
            name, *arguments = inbox.get(timeout=IDLE_SECONDS)
            pickle.dump(_answer(service, name, arguments), replies)
            replies.flush()
    leave()


def _answer(service: _Service, name: str, arguments: Sequence[Any]) -> Any:
    try:
        return getattr(service, name)(*arguments)
    except RollbookError as error:
        return StudyError(str(error))
    except (Exception, SystemExit) as error:
        where = raised_at(error)
        return StudyError(f"loading the game and its bots raised {Failure.of(error).error}{where}")


def _take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes for ourselves. What a game prints goes to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr  # which escapes what its encoding lacks, and does not raise
    return requests, replies


def _host_for(study: Study) -> tuple[Host, set[str]]:
    """The host, and the packages that hold the game and its bots."""
    if study.game is None:
        from rollbook.calibrate.workers.program_host import ProgramHost

        return ProgramHost(study), set()
    found = find_game(study.game)
    if inspect.isclass(found) or hasattr(found, "setup") or not callable(found):
        host = MatchHost(study, found)
        bots = [find_bot(each["bot"], host.description.name)[0] for each in study.bots.values()]
        return host, set(map(_package_of, (found, *bots)))
    from rollbook.calibrate.workers.function_host import FunctionHost

    return FunctionHost(study, found), {_package_of(found)}


def _package_of(found: object) -> str:
    return str(getattr(found, "__module__", "")).partition(".")[0]
