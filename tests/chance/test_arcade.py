import hashlib
import itertools
from collections import Counter
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from scipy.stats import chisquare

from rollbook import RollbookError, Stream
from rollbook.canonical import to_json
from rollbook.chance import (
    Seed,
    daily_seed,
    lcg_seed,
    rnd,
    rnd_percent,
    rnd_pick,
    rnd_range,
    rnd_shuffle,
)
from tests.support import cases

ARCADE = cases("arcade")
SEEDS = [lcg_seed(n) for n in range(3_000)]


def is_uniform(values, kinds):
    counts = Counter(values)
    return len(counts) == kinds and chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("case", ARCADE["rnd"], ids=lambda case: f"{case['seed']}-{case['n']}")
def test_rnd_gives_the_known_answers(case):
    seed = case["seed"]
    for expected in case["steps"]:
        seed, value = rnd(seed, case["n"])
        assert [seed, value] == expected


def test_the_ten_thousandth_seed_is_the_published_one():
    seed = 1
    for _ in range(10_000):
        seed, _ = rnd(seed, 6)
    assert seed == ARCADE["seed_1_after_10000"]


def test_seeds_from_text_and_days_are_the_known_ones():
    assert {text: lcg_seed(text) for text in ARCADE["lcg_seed"]} == ARCADE["lcg_seed"]
    assert lcg_seed(42) == lcg_seed("42")
    for case in ARCADE["daily_seed"]:
        assert daily_seed(date.fromisoformat(case["day"]), case["game"]) == case["seed"]


@pytest.mark.parametrize("game", ["", "star-catch"])
def test_ten_years_of_first_daily_dice_and_their_steps_are_uniform(game):
    days = (date(2026, 1, 1) + timedelta(n) for n in range(3_650))
    dice = [rnd(daily_seed(day, game), 6)[1] for day in days]
    assert is_uniform(dice, 6)
    assert is_uniform([(b - a) % 6 for a, b in itertools.pairwise(dice)], 6)


def test_the_same_measure_rejects_the_bare_day_number():
    dice = [rnd(20_454 + n, 6)[1] for n in range(3_650)]
    assert not is_uniform([(b - a) % 6 for a, b in itertools.pairwise(dice)], 6)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rnd(0, 6), "from 1 to 2147483646"),
        (lambda: rnd(2**31 - 1, 6), "from 1 to 2147483646"),
        (lambda: rnd("42", 6), "lcg_seed"),
        (lambda: rnd(True, 6), "the bool"),
        (lambda: rnd(rnd(1, 6), 6), "the tuple"),
        (lambda: rnd(1, 6.0), "whole number"),
        (lambda: rnd(1, 2**25 + 1), "use a Seed"),
        (lambda: rnd_range(1, 5, 4), "put low first"),
        (lambda: rnd_percent(1, 0.3), "whole number"),
        (lambda: rnd_percent(1, 101), "0 to 100"),
        (lambda: rnd_pick(1, []), "at least one"),
        (lambda: rnd_pick(1, {1, 2}), "sorted"),
        (lambda: rnd_shuffle(1, {1, 2}), "sorted"),
        (lambda: lcg_seed(1.5), "string or a whole number"),
        (lambda: daily_seed(datetime(2026, 1, 1, 12)), "no time"),
        (lambda: daily_seed("2026-01-01"), "datetime.date"),
        (lambda: Seed(1.5), "string or a whole number"),
        (lambda: Seed("a", -1), "cursor"),
        (lambda: Seed.from_json({"root": "a"}), "not a saved seed"),
    ],
)
def test_bad_arguments_are_refused_with_the_mend(call, message):
    with pytest.raises(RollbookError, match=message):
        call()


def test_numpy_integers_do_not_overflow():
    assert rnd(np.int32(2147483646), np.int32(6)) == rnd(2147483646, 6)


def test_the_helpers_are_frozen():
    assert rnd_range(42, 10, 20) == (705894, 17)
    assert rnd_percent(42, 30) == (705894, True)
    assert rnd_percent(42, 29) == (705894, False)
    assert rnd_pick(42, "abcd", previous="a") == (705894, "c")
    assert rnd_shuffle(42, "abcde") == (565444343, list("abdce"))
    seed = Seed("42")
    assert rnd(seed, 6) == (Seed("42", 1), 2)
    assert rnd_range(seed, 10, 20) == (Seed("42", 1), 14)
    assert rnd_shuffle(seed, "abcde") == (Seed("42", 4), list("dceab"))
    assert seed.split("loot") == Seed(
        "5febe77cc55fc96f8bd54999f6ec00b3dce574a37b461efb02449a00d5a663c1"
    )


def test_the_helpers_cover_their_values_evenly():
    assert is_uniform([rnd_range(seed, -2, 2)[1] for seed in SEEDS], 5)
    assert is_uniform([rnd_percent(seed, 50)[1] for seed in SEEDS], 2)
    assert is_uniform([tuple(rnd_shuffle(seed, "abcd")[1]) for seed in SEEDS], 24)
    picks = [rnd_pick(seed, "abcd", previous="b")[1] for seed in SEEDS]
    assert "b" not in picks
    assert is_uniform(picks, 3)


def test_certain_percentages_still_draw():
    assert rnd_percent(7, 0) == (rnd(7, 100)[0], False)
    assert rnd_percent(7, 100) == (rnd(7, 100)[0], True)


def test_a_pick_repeats_only_where_it_must_and_can_give_none():
    assert rnd_pick(1, ["a"], previous="a")[1] == "a"
    assert {rnd_pick(seed, [None, 1])[1] for seed in SEEDS[:50]} == {None, 1}


def test_a_seed_is_the_chacha20_stream_that_its_definition_says():
    key = hashlib.sha256(b'{"game_id":"","purpose":"seed","root_seed":"42"}').digest()
    stream, seed = Stream(key, "chacha20"), Seed(42)
    for n in (6, 1, 2**31 + 1, 10**30, 20):
        seed, value = rnd(seed, n)
        assert (value, seed.cursor) == (stream.below(n), stream.cursor)
    assert seed.split("é") == Seed(hashlib.sha256(key + "é".encode()).hexdigest())


def test_a_seed_is_an_immutable_value_that_survives_json():
    seed, _ = rnd(Seed("a").split("b"), 6)
    assert Seed.from_json(seed.to_json()) == seed
    assert to_json(seed) == seed.to_json()
    assert rnd(seed, 10**9) == rnd(seed, 10**9)
    with pytest.raises(AttributeError):
        seed.cursor = 0
