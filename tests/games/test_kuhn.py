import itertools
from collections import Counter
from fractions import Fraction

import pytest
from scipy.stats import chisquare

from rollbook import Match, RandomnessService, RollbookError, RuleError
from rollbook.games.kuhn import CARDS, Deal, Kuhn

KUHN = Kuhn()
ENDINGS = {  # seat 0's chips with the higher card, and with the lower
    ("check", "check"): (1, -1),
    ("bet", "call"): (2, -2),
    ("bet", "fold"): (1, 1),
    ("check", "bet", "call"): (2, -2),
    ("check", "bet", "fold"): (-1, -1),
}


@pytest.mark.parametrize("bets", ENDINGS)
def test_each_ending_pays_what_the_rules_say(bets):
    for cards, chips in zip([("king", "queen"), ("jack", "queen")], ENDINGS[bets], strict=True):
        assert not KUHN.actors(Deal(cards, bets))
        assert KUHN.result(Deal(cards, bets)) == (chips, -chips)


def test_the_equilibrium_is_worth_minus_one_eighteenth_to_the_first_seat():
    third = Fraction(1, 3)
    bold = {  # the chance to bet or call, with a jack, a queen and a king
        (): (0, 0, 0),
        ("check",): (third, 0, 1),
        ("bet",): (0, third, 1),
        ("check", "bet"): (0, third, 1),
    }

    def worth(deal):
        if not KUHN.actors(deal):
            return KUHN.result(deal)[0]
        (seat,) = KUHN.actors(deal)
        chance = bold[deal.bets][CARDS.index(deal.cards[seat])]
        return sum(
            (chance if move in ("bet", "call") else 1 - chance)
            * worth(KUHN.apply(deal, seat, move, None))
            for move in KUHN.options(KUHN.view(deal, seat), seat)
        )

    deals = itertools.permutations(CARDS, 2)
    assert sum(worth(Deal(cards)) for cards in deals) / 6 == Fraction(-1, 18)


def test_all_six_deals_come_evenly():
    counts = Counter(Match(KUHN, seed=seed).state.cards for seed in range(1_200))
    assert len(counts) == 6
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_card_is_hidden_until_a_showdown_and_for_ever_after_a_fold():
    for bets in [(), ("bet",), ("bet", "fold")]:
        views = [KUHN.view(Deal(("king", "jack"), bets), seat).cards for seat in (0, 1, None)]
        assert views == [("king", None), (None, "jack"), (None, None)]
    assert KUHN.view(Deal(("king", "jack"), ("bet", "call")), None).cards == ("king", "jack")


def test_a_rematch_deals_each_player_the_others_card():
    def card_by_player(match):
        return dict(zip(match.seating, match.state.cards, strict=True))

    for seed in range(12):
        match = Match(KUHN, seed=seed)
        first, second = card_by_player(match), card_by_player(match.rematch())
        assert (second[0], second[1]) == (first[1], first[0])


def test_an_imagined_deal_fits_the_view_and_tries_both_other_cards():
    view, rng = KUHN.view(Deal(("king", "jack"), ("bet",)), 1), RandomnessService("1").game("g")
    deals = {KUHN.imagine(view, 1, rng) for _ in range(30)}
    assert deals == {Deal((card, "jack"), ("bet",)) for card in ("queen", "king")}


def test_wrong_moves_and_tables_are_refused():
    with pytest.raises(RuleError, match="check or bet"):
        Match(KUHN).act(0, "call")
    with pytest.raises(RollbookError, match="two seats"):
        Match(KUHN, 3)
