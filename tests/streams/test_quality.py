"""One stream must not foretell another, however alike their names."""

import itertools

import numpy as np
import pytest
from scipy.stats import chisquare

from rollbook.streams import Stream, derive_substream_seed
from tests.streams.kinds import KEY, each_algorithm

ALPHA = 1e-4  # for a whole family of comparisons
PURPOSES = ["die", "die ", "Die", "die/", "die/0", "die/1", "dice", "dic", "die\0"]
GAMES = 3600


def least_p(columns):
    """The worst p-value of any two columns of d6 being jointly uniform, Bonferroni-corrected."""
    pairs = list(itertools.combinations(np.asarray(columns) - 1, 2))
    tables = [np.bincount(6 * first + second, minlength=36) for first, second in pairs]
    return chisquare(tables, axis=1).pvalue.min() * len(pairs)


def opening_rolls(streams, count=2):
    return np.array([stream.rolls(6, count) for stream in streams]).T


def test_the_check_catches_streams_that_are_each_uniform_but_foretell_each_other():
    # Two linear generators whose seeds differ by a constant: the fault that games have shipped.
    def first_rolls(offset):
        return [(seed + offset) * 2654435761 % 2**32 * 6 // 2**32 + 1 for seed in range(GAMES)]

    assert chisquare(np.bincount(first_rolls(1))[1:]).pvalue > ALPHA
    assert least_p([first_rolls(0), first_rolls(1)]) < 1e-100


@each_algorithm
def test_near_identical_purposes_open_independently_from_game_to_game(algorithm):
    columns = [
        opening_rolls(
            Stream(derive_substream_seed(seed, "game", purpose), algorithm) for seed in range(GAMES)
        )
        for purpose in PURPOSES
    ]
    assert least_p(np.concatenate(columns)) > ALPHA


@each_algorithm
@pytest.mark.parametrize(
    "numbered",
    [
        lambda n, algorithm: Stream(derive_substream_seed(n, "game", "die"), algorithm),
        lambda n, algorithm: Stream(derive_substream_seed("42", f"game-{n}", "die"), algorithm),
        lambda n, algorithm: Stream(KEY, algorithm).fork(n),
    ],
    ids=["seeds", "games", "forks"],
)
def test_consecutive_numbers_open_independently(algorithm, numbered):
    columns = [
        opening_rolls(numbered(3 * run + offset, algorithm) for run in range(GAMES))
        for offset in range(3)
    ]
    assert least_p(np.concatenate(columns)) > ALPHA


@each_algorithm
def test_neighbouring_streams_stay_independent_as_they_run(algorithm):
    keys = [derive_substream_seed(seed, "game", name) for seed in (1, 2) for name in PURPOSES]
    assert least_p([Stream(key, algorithm).rolls(6, 20_000) for key in keys]) > ALPHA
