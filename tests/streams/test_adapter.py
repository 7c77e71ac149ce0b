"""`as_random()`, and the move to it from the `random` module."""

import copy
import json
import pickle
import random

import numpy as np
import pytest

from rollbook.errors import InvalidValueError, RollbookError
from tests.streams.kinds import KEY, each_algorithm, each_kind, stream_class


def turn(random):
    """A turn of a game that was written against the module, and has not been changed."""
    deck = list(range(52))
    random.shuffle(deck)
    return [
        deck[:5],
        random.randint(1, 6),
        random.randrange(0, 100, 5),
        random.choice(["orc", "elf"]),
        random.choices(["junk", "rare"], weights=[9, 1], k=3),
        random.sample(deck, k=2),
        random.sample(["red", "blue"], counts=[4, 2], k=3),
        random.uniform(0, 360),
        random.triangular(0, 10, 2),
        random.expovariate(2),
        random.gauss(0, 1),  # which keeps a second value for next time
    ]


@each_kind
@each_algorithm
def test_an_old_game_is_repeatable_and_leaves_the_module_alone(kind, algorithm):
    module_state = random.getstate()
    first, second = (stream_class(kind)(KEY, algorithm).as_random() for _ in range(2))
    assert isinstance(first, random.Random)
    turns = [turn(first), turn(first)]
    assert turns == [turn(second), turn(second)]
    assert turns[0] != turns[1]
    assert random.getstate() == module_state


@each_kind
def test_its_draws_are_the_streams_own(kind):
    stream, twin = stream_class(kind)(KEY), stream_class(kind)(KEY)
    adapted = stream.as_random()
    assert adapted.randint(1, 20) == twin.roll(20)
    assert adapted.randint(-(10**20), -1) == twin.below(10**20) - 10**20
    assert adapted.randint(np.int64(3), np.uint8(255)) == twin.below(253) + 3
    assert adapted.randrange(np.int64(7)) == twin.below(7)
    assert adapted.randrange(7) == twin.below(7)
    assert adapted.randrange(90, 0, -7) == twin.choice(range(90, 0, -7))
    assert adapted.sample("abcdef", 3) == twin.sample("abcdef", 3)
    assert adapted.uniform(2, 5) == 2 + 3 * twin.random()
    assert stream.cursor == twin.cursor


@each_kind
def test_its_bits_are_those_of_the_standard_library_under_mt19937(kind):
    ours, theirs = stream_class(kind)(KEY).as_random(), random.Random(int.from_bytes(KEY, "big"))
    for size in range(100):
        assert ours.getrandbits(size) == theirs.getrandbits(size)
        assert ours.randbytes(size) == theirs.randbytes(size)
        assert ours.random() == theirs.random()


@each_kind
@each_algorithm
def test_a_game_saved_as_json_goes_on_where_it_stood(kind, algorithm):
    stream = stream_class(kind)(KEY, algorithm)
    adapted = stream.as_random()
    turn(adapted)
    saved, cursor = json.dumps(adapted.getstate()), stream.cursor
    ahead = [turn(adapted), turn(adapted)]

    adapted.setstate(json.loads(saved))
    assert stream.cursor == cursor
    assert [turn(adapted), turn(adapted)] == ahead

    unrelated = stream_class(kind)(bytes(32)).as_random()
    unrelated.setstate(json.loads(saved))
    assert [turn(unrelated), turn(unrelated)] == ahead


@each_kind
@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))]
)
def test_a_copy_goes_on_alike_and_apart(kind, duplicate):
    adapted = stream_class(kind)(KEY).as_random()
    turn(adapted)
    twin = duplicate(adapted)
    assert turn(adapted) == turn(twin)


@each_kind
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))])
def test_it_still_feeds_on_its_stream_when_both_are_saved_together(kind, duplicate):
    original = stream_class(kind)(KEY)
    stream, adapted = duplicate((original, original.as_random()))
    adapted.random()
    assert (stream.cursor, original.cursor) == (2, 0)


@each_kind
def test_mistakes_raise_what_the_module_raises_and_draw_nothing(kind):
    stream = stream_class(kind)(KEY)
    for error, mistake in [
        (IndexError, lambda r: r.choice([])),
        (TypeError, lambda r: r.choice({1, 2})),
        (ValueError, lambda r: r.randint(6, 1)),
        (ValueError, lambda r: r.randrange(0)),
        (ValueError, lambda r: r.randrange(0, 5, 0)),
        (TypeError, lambda r: r.randrange(5, step=2)),
        (TypeError, lambda r: r.uniform("a", 2)),
        (ValueError, lambda r: r.sample([1], 2)),
        (ValueError, lambda r: r.getrandbits(-1)),
    ]:
        with pytest.raises(error):
            mistake(random.Random(1))
        with pytest.raises(error):
            mistake(stream.as_random())
        assert stream.cursor == 0


def test_seeding_is_refused_with_the_mend():
    with pytest.raises(InvalidValueError, match="fork"):
        stream_class("Python")(KEY).as_random().seed(42)


def test_a_damaged_or_foreign_state_is_refused_and_changes_nothing():
    adapted = stream_class("Python")(KEY).as_random()
    good = adapted.getstate()
    damaged = [
        (*good[:place], wrong, *good[place + 1 :])
        for place, wrong in [(0, "x"), (1, "x"), (2, "zz"), (2, "00"), (3, -1), (3, 2**60), (4, "")]
    ]
    for state in [None, (), random.Random(1).getstate(), *damaged]:
        with pytest.raises(RollbookError):
            adapted.setstate(state)
        assert adapted.getstate() == good
