"""The statistics of a study. The games of a block share a deal, so the block is the unit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

SMALLEST_P = 1e-12
POWER = 0.8
STAKES = np.array([0.02, 0.04, 0.08, 0.16, 0.32, 0.5, 0.7, 0.9])

_UNITS_A_WIN = 60  # a win shared by up to six is a whole number of these
_NO_VARIANCE = 1e-20


def win_share_interval(wins: Floats, appearances: int, alpha: float) -> tuple[float, float]:
    """Korn and Graubard's interval, from each block's wins and the appearances in one block."""
    blocks, total = len(wins), len(wins) * appearances
    share = min(1.0, float(wins.sum()) / total)
    variance = variance_of(wins / appearances) / blocks
    effective = float(blocks)
    if variance:
        quantile = scipy.special.stdtrit
        ratio = quantile(total - 1, alpha / 2) / quantile(blocks - 1, alpha / 2)
        effective = min(total, share * (1 - share) / variance * float(ratio) ** 2)
    won, lost = share * effective, (1 - share) * effective
    low = scipy.special.betaincinv(won, lost + 1, alpha / 2) if won else 0.0
    high = scipy.special.betaincinv(won + 1, lost, 1 - alpha / 2) if lost else 1.0
    return float(low), float(high)


def variance_of(values: Floats) -> float:
    variance = float(values.var(ddof=1)) if len(values) > 1 else 0.0
    return variance if variance > _NO_VARIANCE else 0.0


def sign_flip_p(differences: Floats) -> float:
    """The chance of a total this far from 0, had each block's difference a random sign.

    It is exact, with no sampling: the total's distribution is read off its characteristic function.
    """
    units = np.rint(differences * _UNITS_A_WIN).astype(np.int64)
    if not units.sum():
        return 1.0
    units //= np.gcd.reduce(units)
    observed = abs(int(units.sum()))
    sizes, counts = np.unique(np.abs(units), return_counts=True)
    # By Hoeffding's bound, nothing worth counting lies beyond nine standard deviations.
    reach = min(int(sizes @ counts), math.ceil(9 * math.sqrt(int(sizes**2 @ counts))))
    if observed > reach:
        return SMALLEST_P
    points = 1 << (2 * reach).bit_length()
    angles = 2 * np.pi * np.arange(points // 2 + 1) / points
    spectrum = np.ones_like(angles)
    for size, count in zip(sizes, counts, strict=True):
        spectrum *= np.cos(size * angles) ** count
    tail = float(np.fft.irfft(spectrum, points)[observed : reach + 1].sum())
    return min(1.0, max(SMALLEST_P, round(2 * tail, 13)))


def holm(p_values: Sequence[float]) -> list[float]:
    """P-values that allow for having made all these comparisons."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = highest
    return adjusted


class Bets:
    """Evidence that each of several means is above 0, which may be looked at after every block.

    Where a mean is not, the chance that its `best` ever reaches 1 / α is at most α.
    """

    def __init__(self, claims: int) -> None:
        self._logs = np.zeros((claims, len(STAKES)))
        self.best = np.ones(claims)

    def add(self, values: Floats) -> None:
        """One block's value for each claim, in [-1, 1]."""
        self._logs += np.log1p(values[:, None] * STAKES)
        wealth = np.exp(np.minimum(self._logs, 600)).sum(axis=1) / len(STAKES)
        np.maximum(self.best, wealth, out=self.best)


def games_needed(difference: float, variance: float, alpha: float, saving: float) -> float:
    """The games that would show a difference a game of this size, four times in five."""
    z = float(scipy.special.ndtri(1 - alpha / 2) + scipy.special.ndtri(POWER))
    return z**2 * variance / difference**2 / saving
