import math
from fractions import Fraction

import icepool
import pytest
from icepool import Die, d

from rollbook import RollbookError
from rollbook.dice import NotationError, OddsBudgetError, parse


def odds(text, **options):
    return parse(text).odds(**options)


def chances(die):
    return {int(total): Fraction(ways, die.denominator()) for total, ways in die.items() if ways}


BOUNDED = {
    "30d6": lambda: 30 @ d(6),
    "7d2": lambda: 7 @ d(2),
    "9d20+12d8-3d100": lambda: 9 @ d(20) + 12 @ d(8) - 3 @ d(100),
    "15dF": lambda: 15 @ Die([-1, 0, 1]),
    "12d10ro<3": lambda: 12 @ d(10).reroll([1, 2], depth=1),
    "3d100rr50": lambda: 3 @ d(100).reroll([50], depth="inf"),
    "20d10>=7f1": lambda: 20 @ d(10).map(lambda face: (face >= 7) - (face == 1)),
    "12d8kh5": lambda: d(8).highest(12, 5),
    "12d8kl5": lambda: d(8).lowest(12, 5),
    "11d8dh2dl5": lambda: d(8).pool(11)[5:-2].sum(),
    "9d10kh4>=8": lambda: d(10).pool(9).highest(4).keep_outcomes([8, 9, 10]).size(),
    "8d6ro1kh3min3": lambda: d(6).reroll([1], depth=1).clip(3, None).highest(8, 3),
    "6d6!o": lambda: 6 @ d(6).explode(depth=1),
    "{2d6,2d6,1d12,1d20,3d4}kh3": lambda: icepool.highest(
        2 @ d(6), 2 @ d(6), d(12), d(20), 3 @ d(4), keep=3
    ),
    "(2d6)d(1d8)": lambda: d(8).map(lambda sides: (2 @ d(6)) @ d(sides)),
    "3d6*2d8/1d4": lambda: (3 @ d(6)) * (2 @ d(8)) // d(4),
    "10d6>1d100": lambda: 10 @ d(6) > d(100),
}
ENDLESS = {
    "8d6!": lambda: 8 @ d(6).explode(depth=20),
    "2d4!>=3": lambda: 2 @ d(4).explode([3, 4], depth=50),
    "3d8!7": lambda: 3 @ d(8).explode([7], depth=16),
    "1d10!-1d8!": lambda: d(10).explode(depth=15) - d(8).explode(depth=16),
    "4d10!!kh2": lambda: d(10).explode(depth=15).highest(4, 2),
    "3d10!!dh1": lambda: d(10).explode(depth=15).lowest(3, 2),
    "2d8!dl1": lambda: d(8).explode_to_pool(2, depth=16).lowest(drop=1).sum(),
    "3d10!kh2": lambda: d(10).explode_to_pool(3, depth=15).highest(2).sum(),
    "2d10!>=9kh2": lambda: d(10).explode_to_pool(2, [9, 10], depth=20).highest(2).sum(),
    "max(1d8!,1d6!)*1d4": lambda: (
        icepool.highest(d(8).explode(depth=16), d(6).explode(depth=20)) * d(4)
    ),
}


@pytest.mark.parametrize("text", BOUNDED)
def test_bounded_odds_equal_icepool(text):
    assert odds(text).pmf == chances(BOUNDED[text]())


@pytest.mark.parametrize("text", ENDLESS)
def test_endless_odds_agree_with_icepool_cut_deep(text):
    ours, die = odds(text), ENDLESS[text]()
    for total, chance in chances(die).items():
        assert abs(ours.pmf.get(total, 0) - chance) < 1e-12
    assert abs(ours.mean - die.mean()) < 1e-9


def test_a_thousand_dice_match_the_closed_form():
    thousand = odds("1000d6")
    ways = sum((-1) ** k * math.comb(1000, k) * math.comb(3499 - 6 * k, 999) for k in range(417))
    assert thousand.at_most(3500) - thousand.at_most(3499) == Fraction(ways, 6**1000)
    assert (thousand.mean, thousand.at_least(6000)) == (3500, Fraction(1, 6**1000))
    assert thousand.stdev == pytest.approx(math.sqrt(1000 * 35 / 12))


@pytest.mark.parametrize(
    ("text", "total", "chance"),
    [
        ("(1d6!)>=7", 1, Fraction(1, 6)),
        ("(1d6!)=7", 1, Fraction(1, 36)),
        ("min(1d6!,10)", 10, Fraction(1, 12)),
        ("max(-1d6!,-10)", -10, Fraction(1, 12)),
        ("1d6!!max10", 10, Fraction(1, 12)),
        ("2d6!kh1", 6, Fraction(11, 36)),
        ("2d6!>=5kh1", 6, Fraction(9, 25)),
        ("2d6=1!", 2, Fraction(1, 25)),
        ("{1d8!,1d6!}kh1>=4", 1, Fraction(13, 16)),
        ("({1d8!,1d6!}kh1)>=4", 1, Fraction(13, 16)),
        ("1d6rr1", 2, Fraction(1, 5)),
    ],
)
def test_endless_chains_with_few_totals_are_still_exact(text, total, chance):
    assert (odds(text).pmf[total], odds(text).tail) == (chance, 0)


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("1d6!*1000000000", Fraction(21, 5) * 10**9),
        ("1d6!>=2", 21),
        ("1d2!", 3),
        ("30d6!", 126),
        ("1d1000!", Fraction(1001, 2) * Fraction(1000, 999)),
        ("-1d6!p", -4),
        ("1d6!*1d6!", Fraction(441, 25)),
        ("5d10>=6f1!", Fraction(20, 9)),
        ("(1d4)d6!", Fraction(21, 2)),
    ],
)
def test_the_mean_of_an_endless_roll_is_good_to_a_billionth(text, mean):
    assert abs(odds(text).mean - mean) < 1e-9
    assert 0 < odds(text).tail < 1e-12


def test_the_lowest_totals_are_listed_however_unlikely():
    assert odds("30d6!").pmf[30] == Fraction(1, 6**30)
    assert odds("2d6!!kl1").pmf[1] == Fraction(11, 36)


def test_at_least_at_most_and_percentiles():
    two = odds("2d6")
    assert (two.at_least(7), two.at_most(7)) == (Fraction(7, 12), Fraction(7, 12))
    assert (two.at_least(-5), two.at_least(13), two.at_most(1), two.at_most(99)) == (1, 0, 0, 1)
    assert two.at_least(11.5) == Fraction(1, 36)
    assert [two.percentile(each) for each in (0, 2.7, 2.8, 50, 100)] == [2, 2, 3, 7, 12]
    assert odds("1d1000").percentile(0.1) == 1
    assert odds("1d20").percentile(50) == 10
    assert two.floats() == {total: float(chance) for total, chance in two.pmf.items()}


def test_the_tail_counts_on_the_side_where_it_lies():
    up, down = odds("1d6!"), odds("-1d6!")
    assert up.at_least(7) == down.at_most(-7) == Fraction(1, 6)
    assert up.at_most(6) == down.at_least(-6) == Fraction(5, 6)
    assert (up.minimum, up.maximum, down.minimum, down.maximum) == (1, None, None, -1)
    assert (up.percentile(0), down.percentile(100)) == (1, -1)
    assert (odds("1d2!").percentile(50), odds("-1d2!").percentile(50)) == (1, -3)
    for endless, percent in ((up, 100), (down, 0)):
        with pytest.raises(RollbookError, match="no end"):
            endless.percentile(percent)


@pytest.mark.parametrize("percent", [-1, 101, math.nan, math.inf, "50", None, True])
def test_a_percentile_must_be_a_number_from_0_to_100(percent):
    with pytest.raises(RollbookError):
        odds("2d6").percentile(percent)


@pytest.mark.parametrize(
    "text", ["1000d1000000", "1000d1000kh500", "1d100000*1d100000", "1000d6!", "1d1000!>=2"]
)
def test_too_much_work_is_refused_with_a_pointer_to_simulate(text):
    with pytest.raises(OddsBudgetError, match="rollbook simulate") as caught:
        odds(text)
    assert isinstance(caught.value, NotationError) and caught.value.kind == "budget"


def test_the_budget_decides_whether_there_is_an_answer_and_never_what_it_is():
    with pytest.raises(OddsBudgetError, match="1,000 steps"):
        odds("3d6!", budget=1_000)
    assert odds("3d6!", budget=100_000).pmf == odds("3d6!").pmf
    with pytest.raises(RollbookError, match="budget"):
        odds("1d6", budget=0)
