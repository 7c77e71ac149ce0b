"""Verdicts on each pair of bots."""

from __future__ import annotations

import itertools
import math
from array import array
from collections.abc import Sequence

import numpy as np

from rollbook.calibrate.results.inference import SMALLEST_P, Bets, Floats, holm, sign_flip_p
from rollbook.calibrate.settings import Study


class Ordering:
    """Takes each block's wins in the order of the blocks, never in the order that they finish."""

    def __init__(self, study: Study, seats: int) -> None:
        self._study, self._seats = study, seats
        self._bots = len(study.bots)
        self.pairs = list(itertools.combinations(range(self._bots), 2))
        self._a, self._b = np.array(self.pairs).T
        self._most = min(self._bots, seats)
        """The wins that a bot can have in one block."""
        self._wins = array("d")
        self._order = Bets(2 * len(self.pairs))
        self._closeness = Bets(2 * len(self.pairs))

    @property
    def wins(self) -> Floats:
        """A row for each block and a column for each bot."""
        return np.array(self._wins).reshape(-1, self._bots)

    def add(self, wins: Sequence[float], *, complete: bool = True) -> None:
        self._wins.extend(wins)
        if not (self._study.stop_early or self._study.margin):
            return
        scaled = np.array(wins) / self._most
        lead = scaled[self._a] - scaled[self._b]
        both_ways = np.concatenate((lead, -lead))
        if self._study.stop_early:
            self._order.add(both_ways)
        # Games that nobody finished are no sign that two bots are alike.
        if self._study.margin and complete:
            margin = self._study.margin * self._seats / self._most
            self._closeness.add((margin + both_ways) / (1 + margin))

    @property
    def decided(self) -> bool:
        """Whether a study that may stop early has a verdict on every pair."""
        if not self._study.stop_early:
            return False
        return bool(((self._anytime_p() <= self._study.alpha) | self._equivalent()).all())

    def verdicts(self) -> list[tuple[str, float]]:
        """For each pair, the verdict on its first bot, and a p-value that allows for all pairs."""
        if self._study.stop_early:
            # Even where it ran to the end: a second test would be a second chance to be wrong.
            p_values = self._anytime_p().tolist()
            ahead, behind = self._order.best.reshape(2, -1)
            leads = (ahead - behind).tolist()
        else:
            wins = self.wins
            p_values = holm([sign_flip_p(wins[:, a] - wins[:, b]) for a, b in self.pairs])
            totals = wins.sum(axis=0)
            leads = (totals[self._a] - totals[self._b]).tolist()
        verdicts = []
        for p, lead, close in zip(p_values, leads, self._equivalent(), strict=True):
            if p <= self._study.alpha:
                verdicts.append(("stronger" if lead > 0 else "weaker", p))
            else:
                verdicts.append(("equivalent" if close else "unresolved", p))
        return verdicts

    @property
    def fewest_blocks(self) -> int:
        """With fewer, not even a clean sweep could order a pair."""
        return math.ceil(math.log2(2 * len(self.pairs) / self._study.alpha))

    def _anytime_p(self) -> Floats:
        best = self._order.best.reshape(2, -1).max(axis=0)
        p_values: Floats = np.clip(2 * len(self.pairs) / best, SMALLEST_P, 1)
        return p_values

    def _equivalent(self) -> np.typing.NDArray[np.bool_]:
        weaker_side = self._closeness.best.reshape(2, -1).min(axis=0)
        return np.asarray(weaker_side >= len(self.pairs) / self._study.alpha)
