"""Odds as a plot: the chance of each total, and of at least that total."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from rollbook.dice import Expression, Odds
from rollbook.display.odds_rows import chances_in, rows_for
from rollbook.display.plots import literal, new_figure, save
from rollbook.phrases import shortened

_MOST_POINTS = 400
_MOST_MARKERS = 60
_LONGEST_NAME = 40


def plot_odds(compared: Sequence[tuple[Expression, Odds]], path: str | Path) -> None:
    save(odds_figure(compared), path)


def odds_figure(compared: Sequence[tuple[Expression, Odds]]) -> Figure:
    figure, (exactly, at_least) = new_figure(1, 2, size=(11, 4.5))
    rows = rows_for([odds for _, odds in compared], _MOST_POINTS)
    drawn = {
        index: (low, high)
        for index, (low, high) in enumerate(rows)
        if low is not None and high is not None
    }
    starts = [low for low, _ in drawn.values()]
    middles = [(low + high) / 2 for low, high in drawn.values()]
    gap = min((b - a for a, b in pairwise(starts)), default=1)
    few = len(drawn) <= _MOST_MARKERS
    line = ".-" if few else "-"
    for expression, odds in compared:
        in_rows = chances_in(rows, odds)
        chances = [in_rows[index] or 0.0 for index in drawn]
        if len(compared) == 1:
            exactly.bar(middles, chances, width=gap * (0.85 if few else 1))
        else:
            exactly.plot(middles, chances, line)
        beyond = float(odds.at_least(starts[-1])) - chances[-1]
        reached = [beyond + sum(chances[index:]) for index in range(len(chances))]
        name = literal(shortened(str(expression), _LONGEST_NAME))
        at_least.plot(starts, reached, line, label=f"{name} (mean {float(odds.mean):.2f})")
    low, high = next(iter(drawn.values()))
    exactly.set_title("Exactly" if low == high else f"In bins of {high - low + 1:,} totals")
    at_least.set_title("At least")
    for axes in (exactly, at_least):
        axes.set(xlabel="total", ylim=(0, None))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    exactly.set_ylabel("chance with Pure dice")
    figure.legend(loc="outside upper center", ncols=min(3, len(compared)), frameon=False)
    return figure
