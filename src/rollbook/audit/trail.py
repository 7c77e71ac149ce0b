"""Luck over time, in bounded memory."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence

from rollbook.audit.distributions import USUAL_DEVIATIONS
from rollbook.audit.report import Luck, Point

RECENT = 60
MAX_POINTS = 64


class Trail:
    """The latest rolls one by one, and a running total that is thinned as it grows."""

    __slots__ = ("_points", "_recent", "_rolls", "_stride", "_total", "_variance")

    def __init__(self) -> None:
        self._recent: deque[float] = deque(maxlen=RECENT)
        self._points: list[tuple[int, float, float]] = []
        self._rolls, self._stride = 0, 1
        self._total = self._variance = 0.0

    def extend(self, lucks: Sequence[float], deviation: float) -> None:
        self._recent.extend(lucks)
        for luck in lucks:
            self._rolls += 1
            self._total += luck
            self._variance += deviation * deviation
            if not self._rolls % self._stride:
                self._points.append((self._rolls, self._total, self._variance))
                if len(self._points) == MAX_POINTS:
                    del self._points[::2]
                    self._stride *= 2

    def luck(self, spells: Sequence[str] | None = None) -> Luck:
        points = list(self._points)
        if self._rolls % self._stride:
            points.append((self._rolls, self._total, self._variance))
        return Luck(
            recent=tuple(round(each, 3) for each in self._recent),
            spells=None if spells is None else tuple(spells),
            running=tuple(
                Point(rolls, round(total, 2) + 0.0, round(USUAL_DEVIATIONS * math.sqrt(spread), 2))
                for rolls, total, spread in points
            ),
        )
