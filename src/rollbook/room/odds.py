"""What an expression means and how likely its totals are, sized for a phone."""

from __future__ import annotations

import functools
import itertools
import math

from rollbook.dice import OddsBudgetError, parse
from rollbook.room import answers

BUDGET = 1_500_000
"""Steps of work for one expression: about 0.15 s at most."""
MAX_BARS = 60
FAINT = 1e-4
"""Each end of a chart leaves out totals whose chances add up to less than this."""


@functools.lru_cache(maxsize=2_048)
def reading(text: str, total: int | None) -> answers.Reading:
    expression = parse(text)
    return {
        "expression": str(expression),
        "description": expression.describe(),
        "odds": _odds(text, total),
    }


def _odds(text: str, total: int | None) -> answers.Odds | None:
    try:
        odds = parse(text).odds(budget=BUDGET)
    except OddsBudgetError:
        return None
    chances = odds.floats()
    return {
        "minimum": odds.minimum,
        "maximum": odds.maximum,
        "mean": float(odds.mean),
        "bars": _bars(chances),
        "total": None
        if total is None
        else {
            "exactly": chances.get(total, 0.0),
            "at_least": float(odds.at_least(total)),
            "at_most": float(odds.at_most(total)),
        },
    }


def _bars(chances: dict[int, float]) -> list[tuple[int, int, float]]:
    running = itertools.accumulate(chances.values())
    shown = [
        (total, chance)
        for (total, chance), so_far in zip(chances.items(), running, strict=True)
        if so_far >= FAINT and so_far - chance <= 1 - FAINT
    ]
    if len(shown) <= MAX_BARS:
        return [(total, total, chance) for total, chance in shown]
    first = shown[0][0]
    width = math.ceil((shown[-1][0] - first + 1) / MAX_BARS)
    return [
        (first + place * width, first + (place + 1) * width - 1, sum(chance for _, chance in group))
        for place, group in itertools.groupby(shown, lambda pair: (pair[0] - first) // width)
    ]
