"""A fixed time step, whatever the frame rate."""

from __future__ import annotations

LONGEST_FRAME_MS = 250
"""After a longer stall the game slows down, and does not leap ahead while nobody can steer."""


class Pacer:
    """Turns the time that frames take into whole ticks, and carries the remainder over."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._owed = 0.0  # in thousandths of a tick

    def ticks_in(self, milliseconds: int, speed: float = 1) -> int:
        owed = self._owed + min(milliseconds, LONGEST_FRAME_MS) * self._rate * speed
        ticks, self._owed = divmod(owed, 1000)
        return int(ticks)
