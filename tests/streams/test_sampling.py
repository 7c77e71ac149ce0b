"""The sampling rules are exact, and batches are only single draws."""

import array
import itertools
import math
from collections import Counter, deque
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollbook.streams import sampling
from tests.streams.kinds import KEY, each_algorithm, each_kind, stream_class


class Script:
    """Stands where a stream would, and gives the values that it was handed."""

    cursor = 0

    def __init__(self, values):
        self.values, self.bounds = iter(values), []

    def word(self):
        return next(self.values)

    def below(self, n):
        self.bounds.append(n)
        return next(self.values)


@pytest.mark.parametrize("size", range(7))
def test_all_draws_give_each_permutation_once(size):
    bounds, seen = range(size, 1, -1), Counter()
    for draws in itertools.product(*map(range, bounds)):
        items, script = list(range(size)), Script(draws)
        sampling.shuffle_list(script, items)
        assert script.bounds == list(bounds)
        seen[tuple(items)] += 1
    assert seen == Counter(itertools.permutations(range(size)))


@pytest.mark.parametrize(("size", "k"), [(5, 0), (5, 3), (5, 5), (129, 2)])
def test_all_draws_give_each_sample_once(size, k):
    draws = itertools.product(*map(range, range(size, size - k, -1)))
    seen = Counter(tuple(sampling.sample(Script(each), range(size), k)) for each in draws)
    assert seen == Counter(itertools.permutations(range(size), k))


@pytest.mark.parametrize("n", [1, 2, 3, 6, 7, 20, 52, 100, 1000])
def test_every_value_gets_the_same_number_of_the_words(n):
    def value_of(word):
        try:
            return sampling.one_of(Script([word]), n, "n", 0)
        except StopIteration:  # it asked for another
            return None

    # The words of one value are consecutive, and the product's low half grows by n with each, so
    # only the first can be rejected.
    for value in range(n):
        first, last = -(-value * 2**32 // n), -(-(value + 1) * 2**32 // n) - 1
        assert value_of(first + 1) == value_of(last) == value
        assert value_of(first) in (value, None)
        assert last - first + (value_of(first) == value) == 2**32 // n


@each_kind
@each_algorithm
@settings(max_examples=20)
@given(
    st.sampled_from([1, 6, 2**31 + 1, 2**32, 2**63 + 1]),
    st.lists(st.tuples(st.sampled_from(["rolls", "fill"]), st.integers(0, 400)), max_size=4),
)
def test_any_split_of_a_batch_gives_the_same_faces_and_cursor(kind, algorithm, sides, parts):
    split, single = (stream_class(kind)(KEY, algorithm) for _ in range(2))
    for method, count in parts:
        faces = array.array("Q", [0] * count)
        if method == "fill":
            split.fill(faces, sides)
        else:
            faces = split.rolls(sides, count)
        assert list(faces) == [single.roll(sides) for _ in range(count)]
        assert split.cursor == single.cursor


@each_kind
@pytest.mark.parametrize(("size", "k"), [(1, 1), (52, 52), (512, 9), (513, 9), (60_000, 3000)])
def test_a_sample_takes_each_item_out_of_those_left(kind, size, k):
    stream, twin, left = stream_class(kind)(KEY), stream_class(kind)(KEY), list(range(size))
    assert stream.sample(left, k) == [left.pop(twin.below(len(left))) for _ in range(k)]
    assert stream.cursor == twin.cursor


@each_kind
def test_a_sample_of_a_vast_range_needs_no_list_of_it(kind):
    stream = stream_class(kind)(KEY)
    assert stream.sample(range(10**18), 1) == [stream_class(kind)(KEY).below(10**18)]


@each_kind
def test_every_kind_of_sequence_gets_the_order_of_a_list(kind):
    order = list(range(20))
    stream_class(kind)(KEY).shuffle(order)
    for items in (deque(range(20)), bytearray(range(20)), np.arange(20)):
        assert stream_class(kind)(KEY).choice(items) == stream_class(kind)(KEY).below(20)
        stream_class(kind)(KEY).shuffle(items)
        assert list(items) == order
    rows = np.arange(20).repeat(2).reshape(20, 2)
    stream_class(kind)(KEY).shuffle(rows)
    assert rows.tolist() == [[place, place] for place in order]


@each_kind
def test_chance_compares_exactly_and_always_takes_two_words(kind):
    drawn = stream_class(kind)(KEY).random()
    just_over = [math.nextafter(drawn, 1), Fraction(drawn) + Fraction(1, 10**40), 1]
    for p in [0, drawn, Fraction(drawn), *just_over]:
        stream = stream_class(kind)(KEY)
        assert stream.chance(p) is (p in just_over)
        assert stream.cursor == 2


@each_kind
@pytest.mark.parametrize(("n", "words"), [(1, 1), (2**32, 1), (2**33, 2), (2**64, 2), (2**65, 3)])
def test_below_takes_the_fewest_words_that_suffice(kind, n, words):
    stream = stream_class(kind)(KEY)
    stream.below(n)
    assert stream.cursor == words
