"""What some tallies of one die show, beside what an unbent die gives."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rollbook.audit.die import LOW, Die
from rollbook.audit.distributions import (
    USUAL_DEVIATIONS,
    chi_square_tails,
    usual_counts,
    usual_longest_run,
)
from rollbook.audit.report import Measure
from rollbook.audit.suspects import SPELLS
from rollbook.audit.tally import Tally

LEAST_EXPECTED = 5
_AFTER_LOWS = ("after no low", "after 1 low", "after 2 lows", "after 3 or more")


class FixedTest(NamedTuple):
    """Pearson's chi-square. It has no p-values where there are too few rolls."""

    chi_square: float
    df: int
    p_value: float | None
    p_too_even: float | None


def counts_of(tallies: Sequence[Tally]) -> list[int]:
    counts = _summed(tally.faces.counts for tally in tallies)
    for tally in tallies:
        for place, count in tally.unordered.items():
            counts[place] += count
    return counts


def fixed_test(die: Die, counts: Sequence[int]) -> FixedTest:
    rolls = sum(counts)
    cells = [(count, rolls * chance) for count, chance in zip(counts, die.chances, strict=True)]
    if die.sides is None:
        cells = _rare_totals_merged(cells)
    statistic = math.fsum((count - expected) ** 2 / expected for count, expected in cells)
    df = len(cells) - 1
    if not df or not all(_enough(expected) for _, expected in cells):
        return FixedTest(statistic, df, None, None)
    # Counts move in whole steps. Without half a step, 5 heads in 10 would be impossibly even.
    too_even, _ = chi_square_tails(statistic + len(cells) / rolls, df)
    return FixedTest(statistic, df, chi_square_tails(statistic, df)[1], too_even)


def _enough(expected: float) -> bool:
    return round(expected, 9) >= LEAST_EXPECTED


def _rare_totals_merged(cells: list[tuple[int, float]]) -> list[tuple[int, float]]:
    merged = [(0, 0.0)]
    for count, expected in cells:
        if _enough(merged[-1][1]):
            merged.append((0, 0.0))
        merged[-1] = (merged[-1][0] + count, merged[-1][1] + expected)
    if len(merged) > 1 and not _enough(merged[-1][1]):
        count, expected = merged.pop()
        merged[-1] = (merged[-1][0] + count, merged[-1][1] + expected)
    return merged


def bars(die: Die, counts: Sequence[int]) -> tuple[Measure, ...]:
    rolls = sum(counts)
    return tuple(
        Measure(span(*faces), rolls, count, round(rolls * chance, 4), *usual_counts(rolls, chance))
        for faces, count, chance in zip(die.bins, counts, die.chances, strict=True)
    )


def mean(die: Die, tallies: Sequence[Tally], rolls: int) -> Measure:
    total = sum(sum(tally.sum_after_lows) + tally.unordered_sum for tally in tallies)
    return _mean("mean", die, rolls, total)


def after_lows(die: Die, tallies: Sequence[Tally]) -> tuple[Measure, ...]:
    rolls = _summed(tally.rolls_after_lows for tally in tallies)
    if die.highest_low is None or not any(rolls):
        return ()
    sums = _summed(tally.sum_after_lows for tally in tallies)
    return tuple(map(_mean, _AFTER_LOWS, itertools.repeat(die), rolls, sums))


def spells(die: Die, tallies: Sequence[Tally]) -> tuple[Measure, ...]:
    rolls = _summed(tally.rolls_in_spell for tally in tallies)
    if not any(rolls):
        return ()
    sums = _summed(tally.sum_in_spell for tally in tallies)
    return tuple(map(_mean, SPELLS, itertools.repeat(die), rolls, sums))


def gaps(die: Die, tallies: Sequence[Tally]) -> tuple[Measure, ...]:
    counts = _summed(tally.gaps for tally in tallies)
    rolls = sum(counts)
    if not rolls:
        return ()
    starts = (0, *die.gap_ends)
    labels = [span(start + 1, end) for start, end in itertools.pairwise(starts)]
    longer = [sum(chance * (1 - chance) ** start for chance in die.chances) for start in starts]
    shares = [here - beyond for here, beyond in itertools.pairwise([*longer, 0.0])]
    return tuple(
        Measure(label, rolls, count, round(rolls * share, 4), None, None)
        for label, count, share in zip([*labels, f"{starts[-1] + 1}+"], counts, shares, strict=True)
    )


def longest_drought(die: Die, tallies: Sequence[Tally]) -> Measure | None:
    if len(die.bins) == 1:
        return None
    longest = max(tally.longest_drought for tally in tallies)
    return _longest(f"rolls without {span(*die.bins[-1])}", tallies, longest, 1 - die.chances[-1])


def longest_cold_streak(die: Die, tallies: Sequence[Tally]) -> Measure | None:
    if die.highest_low is None:
        return None
    longest = max(tally.longest_cold_streak for tally in tallies)
    return _longest(f"rolls of {die.highest_low} or less", tallies, longest, die.zone_chances[LOW])


def span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}{' to ' if first < 0 else '-'}{last}"


def _longest(label: str, tallies: Sequence[Tally], longest: int, chance: float) -> Measure | None:
    lengths = Counter(run.rolls for tally in tallies for run in tally.runs)
    for tally in tallies:
        lengths.update(tally.closed_runs)
    if not lengths:
        return None
    low, median, high = usual_longest_run(tuple(sorted(lengths.items())), chance)
    return Measure(label, sum(tally.faces.total for tally in tallies), longest, median, low, high)


def _mean(label: str, die: Die, rolls: int, total: int) -> Measure:
    expected = round(die.mean, 4)
    if not rolls:
        return Measure(label, 0, None, expected, None, None)
    reach = USUAL_DEVIATIONS * die.deviation / math.sqrt(rolls)
    lowest, highest = float(die.bins[0][0]), float(die.bins[-1][1])
    low, high = max(die.mean - reach, lowest), min(die.mean + reach, highest)
    return Measure(label, rolls, round(total / rolls, 4), expected, round(low, 4), round(high, 4))


def _summed(lists: Iterable[Sequence[int]]) -> list[int]:
    return [sum(column) for column in zip(*lists, strict=True)]
