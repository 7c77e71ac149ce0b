"""Ending a game that takes too long. This takes over SIGINT, so it is for workers only."""

from __future__ import annotations

import faulthandler
import signal
import threading
import time
from types import FrameType

from rollbook import clock
from rollbook.bots.playing import OutOfTime

GRACE = 2.0
"""Seconds that a game gets to notice that its time is up, before the whole process ends."""

_LOOK_EVERY = 0.05
# An exception in the middle of these would leave a match whose log does not replay.
_NOT_INTERRUPTED = ("rollbook.engine.match", "rollbook.service.journal", __name__)


def too_long(timeout: float) -> str:
    return f"the game was not over after {timeout:g} s"


class Watchdog:
    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._deadline: float | None = None
        self._armed: float | None = None
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    def start(self) -> float:
        now = clock.seconds()
        # Code in C can ignore signals, so a timer that needs no interpreter stands behind them.
        # Setting it starts a thread, which is too slow to do for every quick game.
        if self._armed is None or now - self._armed > GRACE / 2:
            faulthandler.dump_traceback_later(self._timeout + GRACE, exit=True)
            self._armed = now
        self._deadline = now + self._timeout
        return now

    def stop(self) -> None:
        self._deadline = None

    def rest(self) -> None:
        faulthandler.cancel_dump_traceback_later()
        self._armed = None

    def _overdue(self) -> bool:
        deadline = self._deadline
        return deadline is not None and clock.seconds() > deadline

    def _watch(self) -> None:
        main = threading.main_thread().ident
        while True:
            time.sleep(_LOOK_EVERY)
            if not self._overdue():
                continue
            if main is not None and hasattr(signal, "pthread_kill"):
                signal.pthread_kill(main, signal.SIGINT)  # this also wakes a sleeping game
            else:
                signal.raise_signal(signal.SIGINT)  # and so does this, on Windows

    def _interrupt(self, _number: int, frame: FrameType | None) -> None:
        if self._overdue() and frame and frame.f_globals.get("__name__") not in _NOT_INTERRUPTED:
            self._deadline = None  # writing the log takes time too
            raise OutOfTime(too_long(self._timeout))
