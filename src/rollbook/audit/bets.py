"""Bets against stated odds. Each starts with 1, and is an even bet if those odds are true.

So what a bet has won is an e-value, and reaches 20 with a chance of at most 5%, ever.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, log
from typing import Protocol

SMALLEST_CHANCE = 1e-200
"""Keeps a payout finite. Overstating a chance only lowers the payout."""


class Bet(Protocol):
    @property
    def log_e(self) -> float: ...


class CountBet:
    """Bets that what has come up often will come up again.

    It is the mean of three bettors, who trust the stated odds as much as 1, 8 and 64 showings of
    each class. Their shares of the winnings are kept, so that a roll costs one logarithm.
    """

    __slots__ = ("_classes", "_shares", "counts", "log_e", "total")

    def __init__(self, counts: Sequence[int]) -> None:
        self.counts = list(counts)
        self.total = sum(counts)
        self.log_e = 0.0
        self._classes = float(len(counts))
        self._shares = (1 / 3, 1 / 3, 1 / 3)

    def settle(self, outcome: int, chance: float) -> None:
        seen, total, trust = self.counts[outcome] / chance, float(self.total), self._classes
        hasty, steady, slow = self._shares
        hasty *= (seen + trust) / (total + trust)
        trust *= 8.0
        steady *= (seen + trust) / (total + trust)
        trust *= 8.0
        slow *= (seen + trust) / (total + trust)
        payout = hasty + steady + slow
        self._shares = (hasty / payout, steady / payout, slow / payout)
        self.log_e += log(payout)
        self.counts[outcome] += 1
        self.total += 1


class EchoBet:
    """Bets that a roll leans with the one before it, or against it: the mean of four stakes."""

    __slots__ = ("_shares", "log_e")

    def __init__(self) -> None:
        self.log_e = 0.0
        self._shares = (0.25, 0.25, 0.25, 0.25)

    def settle(self, echo: float) -> None:
        """`echo` is the product of the two rolls' luck, each from -1 to 1."""
        a, b, c, d = self._shares
        small, large = 0.15 * echo, 0.4 * echo
        a, b, c, d = a * (1.0 + small), b * (1.0 - small), c * (1.0 + large), d * (1.0 - large)
        payout = a + b + c + d
        self._shares = (a / payout, b / payout, c / payout, d / payout)
        self.log_e += log(payout)


class Portfolio:
    """The mean of bets that join one by one.

    The nth to join is staked with 1/n of what the others hold, before its first roll. No stake is
    ever added, so more bets do not mean more false alarms.
    """

    __slots__ = ("_log_stakes", "bets")

    def __init__(self) -> None:
        self.bets: list[Bet] = []
        self._log_stakes: list[float] = []

    def join(self, bet: Bet) -> None:
        held, count = self.log_e, len(self.bets) + 1
        self._log_stakes = [each + log(1 - 1 / count) for each in self._log_stakes]
        self._log_stakes.append(held - log(count))
        self.bets.append(bet)

    @property
    def log_e(self) -> float:
        bets = self.bets
        if len(bets) < 2:
            return bets[0].log_e if bets else 0.0
        return log_sum([bet.log_e + stake for bet, stake in zip(bets, self._log_stakes)])  # noqa: B905

    @property
    def evenly_staked_log_e(self) -> float:
        """The plain mean. It is an e-value only where the list of bets owes nothing to the dice."""
        logs = [
            bet.evenly_staked_log_e if isinstance(bet, Portfolio) else bet.log_e
            for bet in self.bets
        ]
        return log_sum(logs) - log(len(logs)) if logs else 0.0


def log_sum(logs: Sequence[float]) -> float:
    """The logarithm of a sum, from the logarithms of its terms."""
    top, total = max(logs), 0.0
    for each in logs:
        total += exp(each - top)
    return top + log(total)
