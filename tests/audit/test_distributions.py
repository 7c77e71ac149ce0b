import itertools
import math

import numpy as np
import pytest
from scipy import stats

from rollbook.audit.distributions import (
    USUAL_DEVIATIONS,
    chi_square_tails,
    no_run_longer,
    usual_counts,
    usual_longest_run,
)


@pytest.mark.parametrize("df", [1, 2, 3, 5, 10, 19, 99, 119])
def test_both_chi_square_tails_match_scipy(df):
    for statistic in (0, 1e-9, 0.01, df / 3, df - 0.01, df, 2 * df, 10 * df, 1_000, 1e9):
        expected = stats.chi2.cdf(statistic, df), stats.chi2.sf(statistic, df)
        assert chi_square_tails(statistic, df) == pytest.approx(expected, rel=1e-10, abs=1e-300)


@pytest.mark.parametrize("chance", [1e-9, 1 / 120, 1 / 20, 1 / 6, 1 / 2, 0.97, 1 - 1e-12, 1])
def test_the_usual_range_of_a_count_matches_scipy(chance):
    for rolls in (1, 2, 7, 60, 601, 2_000, 45_678, 10**6, 10**9):
        slack = rolls * chance * (1 - chance) > 400
        expected = stats.binom.ppf([0.025, 0.975], rolls, chance)
        assert usual_counts(rolls, chance) == pytest.approx(expected, abs=slack, rel=0)


def test_the_usual_range_of_a_mean_is_the_normal_95_percent():
    assert stats.norm.ppf(0.975) == pytest.approx(USUAL_DEVIATIONS)


def by_markov_chain(length, rolls, chance):
    step = np.zeros((length + 1, length + 1))
    step[:, 0] = 1 - chance
    step[range(length), range(1, length + 1)] = chance
    return np.linalg.matrix_power(step, rolls)[0].sum()


@pytest.mark.parametrize("chance", [0.01, 1 / 3, 1 / 2, 5 / 6, 19 / 20, 0.99])
def test_the_longest_run_matches_a_markov_chain(chance):
    for length, rolls in itertools.product((0, 1, 2, 5, 13, 40, 120), (1, 3, 6, 50, 600, 10**6)):
        expected = by_markov_chain(length, rolls, chance)
        assert no_run_longer(length, rolls, chance) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("lengths", [((600, 1),), ((1, 1),), ((8, 50), (90, 2))])
def test_the_usual_longest_run_is_taken_over_every_sequence(lengths):
    at_most = [
        math.prod(by_markov_chain(length, rolls, 5 / 6) ** times for rolls, times in lengths)
        for length in range(80)
    ]
    assert list(usual_longest_run(lengths, 5 / 6)) == list(
        np.searchsorted(at_most, [0.025, 0.5, 0.975])
    )
