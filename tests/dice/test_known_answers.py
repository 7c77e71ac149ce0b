from fractions import Fraction

import pytest

from rollbook.dice import NotationError, parse, roll
from tests.dice.sources import Scripted
from tests.support import cases

CASES = cases("notation")


def each(kind):
    return pytest.mark.parametrize("case", CASES[kind], ids=lambda case: case["expression"][:30])


@each("odds")
def test_odds_are_the_known_ones(case):
    odds = parse(case["expression"]).odds()
    assert (odds.minimum, odds.maximum) == (case["min"], case["max"])
    assert sum(odds.pmf.values()) + odds.tail == 1
    if case["max"] is None:
        assert 0 < odds.tail < Fraction(1, 10**12)
        assert abs(odds.mean - Fraction(case.get("mean_exact", case["mean"]))) < 1e-9
        for total, chance in case["pmf_head"].items():
            assert odds.pmf.get(int(total), 0) == Fraction(chance)
    else:
        assert (odds.tail, odds.mean) == (0, Fraction(case["mean"]))
    if "pmf" in case:
        assert odds.pmf == {int(total): Fraction(chance) for total, chance in case["pmf"].items()}
    if "same_as" in case:
        assert odds.pmf == parse(case["same_as"]).odds().pmf


@each("scripted")
def test_scripted_faces_give_the_known_total(case):
    source = Scripted(*case["faces"])
    assert roll(case["expression"], source).total == case["total"]
    assert not source.left


@each("refused")
def test_refusals_come_before_any_draw(case):
    with pytest.raises(NotationError) as caught:
        roll(case["expression"], Scripted())
    assert caught.value.kind == case["kind"]
    if "suggest" in case["cause"]:
        parse(caught.value.suggestion)
