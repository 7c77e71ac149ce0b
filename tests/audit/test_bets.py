"""An e-value is honest if its mean over everything that can happen is at most 1. So enumerate."""

import itertools
import math
from fractions import Fraction

import pytest

from rollbook.audit import Audit
from rollbook.audit.bets import CountBet
from rollbook.dice import parse
from rollbook.luck import Bag, Cinematic, Mercy
from rollbook.service import Rolled
from tests.audit.rolling import faces


def test_the_bet_on_faces_is_the_mean_of_three_products():
    rolls = faces("pure", 6, 200)
    products = [
        math.prod((rolls[:t].count(x) + a) * 6 / (t + a * 6) for t, x in enumerate(rolls))
        for a in (1, 8, 64)
    ]
    bet = CountBet([0] * 6)
    for face in rolls:
        bet.settle(face - 1, 1 / 6)
    assert math.exp(bet.log_e) == pytest.approx(sum(products) / 3)


@pytest.mark.parametrize("players", ["aaaaaa", "aababc"])
def test_the_e_value_averages_1_over_every_sequence_of_an_unbent_die(players):
    values = []
    for rolls in itertools.product((1, 2, 3), repeat=len(players)):
        audit = Audit()
        for face, player in zip(rolls, players, strict=True):
            audit.add(3, [face], player)
        values.append(audit.e_value)
    assert sum(values) / len(values) == pytest.approx(1)
    assert max(values) > 1.2


def test_it_still_averages_1_when_who_rolls_next_depends_on_the_dice():
    values = []
    for rolls in itertools.product((1, 2, 3), repeat=6):
        audit, player = Audit(), 0
        for face in rolls:
            audit.add(3, [face], player)
            player += face == 1
        values.append(audit.e_value)
    assert sum(values) / len(values) == pytest.approx(1)


def test_the_e_value_of_totals_averages_at_most_1():
    pmf, mean = parse("2d3").odds().pmf, 0
    for rolls in itertools.product(pmf, repeat=4):
        audit = Audit()
        audit.add("2d3", rolls)
        mean += audit.e_value * math.prod(pmf[total] for total in rolls)
    assert mean == pytest.approx(2 / 3)  # the third that is staked on modes never plays totals


@pytest.mark.parametrize("mode", [Mercy(streak=1), Bag(), Cinematic({"": "the_prodigy"})])
def test_the_bet_against_a_mode_averages_at_most_1_under_that_mode(mode):
    values = {}
    for rolls in itertools.product((1, 2, 3), repeat=5):
        chance, counters = Fraction(1), {}
        for face in rolls:
            chance *= mode.odds(face, 3, "", counters)
            mode.note(face, 3, "", counters)
        if chance:
            audit = Audit()
            audit(Rolled("game", "die", "", 3, rolls, mode, {}))
            values[rolls] = chance * audit.report().verdict.mode_e_value
    assert 0.5 < sum(values.values()) <= 1 + 1e-9
