"""The distribution functions that an audit needs, from the standard library alone."""

from __future__ import annotations

import bisect
import functools
import math

USUAL = (0.025, 0.975)
"""A usual range holds at least the middle 95% of what chance gives."""
USUAL_DEVIATIONS = 1.959963984540054

_SUMMED_UP_TO_VARIANCE = 400
_SURE_AT_EXPECTED_RUNS = 10


def chi_square_tails(statistic: float, df: int) -> tuple[float, float]:
    """The chance of a statistic this small or smaller, and of one this large or larger."""
    if statistic <= 0:
        return 0.0, 1.0
    shape, half = df / 2, statistic / 2

    def term(power: float) -> float:
        return math.exp(power * math.log(half) - half - math.lgamma(power + 1))

    # The smaller tail is summed, since taking it from 1 would lose its digits.
    if half < shape:
        lower, step, power = 0.0, term(shape), shape
        while step > lower * 1e-17:
            lower, power = lower + step, power + 1
            step *= half / power
        return lower, 1 - lower
    upper = math.fsum(term(shape - k) for k in range(1, df // 2 + 1))
    if df % 2:
        upper += math.erfc(math.sqrt(half))
    return 1 - upper, upper


@functools.lru_cache(maxsize=4096)
def usual_counts(rolls: int, chance: float) -> tuple[int, int]:
    """The usual range of a binomial count. Good to within 1 where the variance is over 400."""
    if chance >= 1:
        return rolls, rolls
    mean = rolls * chance
    deviation = math.sqrt(mean * (1 - chance))
    if deviation**2 > _SUMMED_UP_TO_VARIANCE:
        centre = mean + (1 - 2 * chance) * (USUAL_DEVIATIONS**2 - 1) / 6  # allows for the skew
        reach = USUAL_DEVIATIONS * deviation
        return round(centre - reach), round(centre + reach)
    first = max(0, math.floor(mean - 6 * deviation) - 6)
    weight, running = 1.0, [1.0]
    for count in range(first, min(rolls, math.ceil(mean + 6 * deviation) + 6)):
        weight *= (rolls - count) / (count + 1) * chance / (1 - chance)
        running.append(running[-1] + weight)
        if weight > 1e200:
            weight, running = weight / 1e200, [each / 1e200 for each in running]
    low, high = (first + bisect.bisect_left(running, share * running[-1]) for share in USUAL)
    return low, high


def no_run_longer(length: int, rolls: int, chance: float) -> float:
    """The chance that an event never happens more than `length` times in a row. Good to 1e-4."""
    run = length + 1
    if run > rolls:
        return 1.0
    start = (1 - chance) * chance**run  # a miss, and then a run that is too long
    if chance >= 1 or (rolls - run) * start > _SURE_AT_EXPECTED_RUNS:
        return 0.0
    return _no_start(rolls, run, start) - chance**run * _no_start(rolls - run, run, start)


def _no_start(rolls: int, run: int, start: float) -> float:
    """Inclusion and exclusion over the places where a run could start."""
    total = 1.0
    for runs in range(1, rolls // (run + 1) + 1 if start else 0):
        term = math.exp(math.log(math.comb(rolls - runs * run, runs)) + runs * math.log(start))
        total += -term if runs % 2 else term
        if term < 1e-9:
            break
    return total


@functools.lru_cache(maxsize=4096)
def usual_longest_run(lengths: tuple[tuple[int, int], ...], chance: float) -> tuple[int, int, int]:
    """The low end, median and high end of the longest run in any of several sequences.

    `lengths` pairs each length of sequence with the number of sequences that have it.
    """

    @functools.cache
    def at_most(length: int) -> float:
        return math.prod(no_run_longer(length, rolls, chance) ** times for rolls, times in lengths)

    longest, reach = max(rolls for rolls, _ in lengths), 1
    while reach < longest and at_most(reach) < USUAL[1]:
        reach *= 2
    low, median, high = (
        bisect.bisect_left(range(min(reach, longest)), share, key=at_most)
        for share in (USUAL[0], 0.5, USUAL[1])
    )
    return low, median, high
