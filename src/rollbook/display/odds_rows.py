"""Sorts the totals of one or more distributions into few enough rows to read."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import count, pairwise
from typing import NamedTuple

from rollbook.dice import Odds

FOLDED_PERCENT = 0.05  # when there are too many totals, so much of each end shares one row


class Row(NamedTuple):
    """The totals from `low` to `high`. None stands for all that lie beyond."""

    low: int | None
    high: int | None

    def __str__(self) -> str:
        if self.low is None:
            return f"{self.high} or less"
        if self.high is None:
            return f"{self.low} or more"
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"


def rows_for(compared: Sequence[Odds], most: int) -> list[Row]:
    """At most `most` rows, and one more for each end that is folded."""
    totals = sorted({total for odds in compared for total in odds.floats()})
    endless_below = any(odds.minimum is None for odds in compared)
    endless_above = any(odds.maximum is None for odds in compared)
    crowded = len(totals) > most
    low, high = totals[0], totals[-1]
    if crowded or endless_below:
        low = min(odds.percentile(FOLDED_PERCENT) for odds in compared)
    if crowded or endless_above:
        high = max(odds.percentile(100 - FOLDED_PERCENT) for odds in compared)
    inner = [total for total in totals if low <= total <= high]
    if len(inner) <= most:
        rows = [Row(total, total) for total in inner]
    else:
        rows = _bins(inner, most)
        high = rows[-1].high or 0
    before = [Row(None, low - 1)] if endless_below or totals[0] < low else []
    after = [Row(high + 1, None)] if endless_above or totals[-1] > high else []
    return before + rows + after


def chances_in(rows: Sequence[Row], odds: Odds) -> list[float | None]:
    """The chance of each row, or None where no total falls in it."""
    starts = [-math.inf if row.low is None else row.low for row in rows]
    chances: list[float | None] = [None] * len(rows)
    for total, chance in odds.floats().items():
        index = bisect_right(starts, total) - 1
        chances[index] = (chances[index] or 0.0) + chance
    return chances


def _bins(totals: list[int], most: int) -> list[Row]:
    """Equal bins of a round width. Each holds as many possible totals, so none looks taller."""
    stride = math.gcd(*(b - a for a, b in pairwise(totals)))
    widths = (stride * digit * 10**power for power in count() for digit in (1, 2, 5))
    width = next(width for width in widths if (totals[-1] - totals[0]) // width < most)
    return [Row(start, start + width - 1) for start in range(totals[0], totals[-1] + 1, width)]
