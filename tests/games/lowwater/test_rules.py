import itertools
from collections import Counter

import pytest

from rollbook import Match, RollbookError, RuleError, replay
from rollbook.bots import create_bot, play_out
from rollbook.errors import InvariantError
from rollbook.games.lowwater import Lowwater, box
from rollbook.games.lowwater.actions import FIELDS, bid, commit, decoy, land, move, wait
from rollbook.games.lowwater.state import Sale
from tests.games.lowwater.tables import (
    GAME,
    PLAIN,
    Dice,
    dice,
    play,
    position,
    real_states,
    with_crew,
    with_gear,
    with_secrets,
    with_table,
)


def first_is(faction):
    return (faction, *PLAIN[1:])


def auction(state, *bids):
    return play(state, *enumerate(map(bid, bids)))


def after_the_last_move(hands, **options):
    return play(position("move", hands, seat=3, **options), (3, wait()))


def refusal(state, action):
    with pytest.raises(RuleError) as caught:
        GAME.apply(state, state.table.waiting[0], action, dice())
    return caught.value.reason


def test_paths_run_both_ways_and_the_tide_treats_every_site_alike():
    assert all(site in box.NEIGHBOURS[near] for site in box.SITES for near in box.NEIGHBOURS[site])
    floods = Counter(site for tide in box.TIDES for site in tide.floods)
    assert floods == dict.fromkeys(box.SITES, 2)
    assert sorted(tide.drift for tide in box.TIDES) == list(box.SITES)
    assert all(tide.drift not in tide.floods for tide in box.TIDES)
    for shore, wreck in box.CONTRACTS:
        assert wreck in set(box.WITHIN_TWO[shore]) - set(box.NEIGHBOURS[shore])


def test_the_highest_bidder_pays_and_takes_the_top_card():
    before = position()
    state = auction(before, 2, 5, 0, 4)
    assert [crew.coins for crew in state.table.crews] == [6, 1, 6, 6]
    assert state.secrets[1].gear == before.gear_deck[:1]
    assert (state.table.step, state.table.waiting) == ("land", (0,))


def test_a_tied_auction_goes_to_the_later_crew_and_an_empty_one_to_nobody():
    assert auction(position(), 3, 0, 3, 1).table.sale == Sale((3, 0, 3, 1), 2)
    assert auction(position(), 0, 0, 0, 0).table.sale.buyer is None


def test_pawnbrokers_get_half_of_a_rivals_winning_bid_but_not_of_their_own():
    state = position(factions=first_is(box.PAWNBROKERS))
    assert auction(state, 0, 5, 0, 0).table.crews[0].coins == 6 + 3
    assert auction(state, 4, 0, 0, 0).table.crews[0].coins == 6 - 4


def test_a_crew_lands_and_then_moves_before_the_next_one_does():
    state = play(position("land"), (0, land(0, 4)), (0, move(0, 8, 3)))
    assert (state.table.hands[0][0], state.table.hands[8][0]) == (1, 3)
    assert (state.table.step, state.table.waiting) == ("land", (1,))


def test_a_crew_can_land_far_from_its_harbour_where_it_has_hands():
    assert play(position("land", {4: {0: 1}}), (0, land(4, 2))).table.hands[4][0] == 3


@pytest.mark.parametrize(
    ("state", "action", "reason"),
    [
        (position(), bid(7), "too few coins"),
        (with_gear(position(), 0, 2, 2, 3), bid(1), "no room for gear"),
        (position("decoy"), decoy(12), "no such site"),
        (position("land"), land(0, 5), "the boat is too small"),
        (position("land"), land(0, 0), "an empty group"),
        (position("land", {0: {0: 11}}), land(0, 2), "too few hands"),
        (position("land"), land(4, 1), "out of reach"),
        (position("land", {8: {0: 1}}), land(8, 1), "out of reach"),
        (position("land", {0: {1: 1, 2: 1}}), land(0, 1), "the site is full"),
        (position("move", {1: {0: 2}}), move(1, 2, 1), "the site is flooded"),
        (position("move", {1: {0: 2}}), move(1, 8, 1), "out of reach"),
        (position("move", {1: {0: 2}}), move(1, 0, 3), "too few hands"),
        (position("move"), move(99, 0, 1), "no such site"),
        (after_the_last_move({0: {0: 2, 1: 1}}), commit(3), "too few hands"),
        (after_the_last_move({0: {0: 2, 1: 1}}), commit(1, 2), "no such gear"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_the_rules_refuse(state, action, reason):
    assert refusal(state, action) == reason


@pytest.mark.parametrize(
    "action",
    [None, "bid", [], {}, wait(), land(0, 1), {**bid(1), "x": 1}, {"do": "bid", "coin": 1}]
    + [bid(coins) for coins in (-1, True, 1.0, "1", [1], None)],
    ids=repr,
)
def test_a_malformed_action_is_refused(action):
    assert refusal(position(), action) == "wrong action"


def test_the_options_are_exactly_the_actions_that_the_rules_accept():
    for state in real_states()[::23]:
        step = state.table.step
        for seat in state.table.waiting:
            values = range(max(13, state.table.crews[seat].coins + 2))
            tried = [wait()] + [
                {"do": step, **dict(zip(FIELDS[step], numbers, strict=True))}
                for numbers in itertools.product(values, repeat=len(FIELDS[step]))
            ]
            accepted = [repr(action) for action in tried if is_accepted(state, seat, action)]
            assert sorted(map(repr, GAME.options(GAME.view(state, seat), seat))) == sorted(accepted)


def is_accepted(state, seat, action):
    try:
        GAME.apply(state, seat, action, Dice(0, 0, 0, 0))
    except RuleError:
        return False
    return True


def test_bargefolk_move_two_sites_and_stiltwalkers_into_a_flood():
    barge = position("move", {1: {0: 2}}, factions=first_is(box.BARGEFOLK))
    assert play(barge, (0, move(1, 10, 2))).table.hands[10][0] == 2
    assert refusal(barge, move(1, 5, 2)) == "out of reach"
    stilts = position("move", {1: {0: 2}}, factions=first_is(box.STILTWALKERS))
    assert play(stilts, (0, move(1, 2, 2))).table.hands[2][0] == 2


def test_the_tide_sends_all_but_stiltwalkers_home_and_washes_up_cargo():
    state = after_the_last_move({0: {0: 2}, 4: {1: 3}}, factions=first_is(box.STILTWALKERS))
    table = state.table
    assert table.tides[-1] == box.Tide(floods=(0, 4), drift=9)
    assert (table.hands[0][0], table.hands[4][1], table.crews[1].aboard) == (2, 0, 12)
    assert table.cargo == (0, 1, 1, 1, 0, 1, 1, 1, 2, 6, 2, 2)
    assert [crew.coins for crew in table.crews] == [7] * 4


def test_two_hands_come_back_from_rest_each_round():
    state = with_crew(position("move", seat=3), 0, aboard=7, resting=5)
    crew = play(state, (3, wait())).table.crews[0]
    assert (crew.aboard, crew.resting) == (9, 3)


def two_fights(**options):
    """The second keeps the round open, so that what the first did can be seen."""
    return after_the_last_move({1: {0: 5, 1: 3}, 5: {2: 1, 3: 1}}, **options)


def test_the_winner_of_a_fight_stays_and_the_loser_is_driven_off():
    state = play(with_gear(two_fights(), 1, 4), (0, commit(4)), (1, commit(1, 4)))
    assert state.table.hands[1] == (0, 2, 0, 0)
    assert [(crew.aboard, crew.resting) for crew in state.table.crews[:2]] == [(8, 4), (9, 1)]
    assert (state.secrets[1].gear, state.table.used_gear) == ((), (4,))


@pytest.mark.parametrize(("adds", "winner"), [((0, 0), 0), ((0, 1), None), ((0, 2), 1)])
def test_the_dice_can_turn_a_fight(adds, winner):
    state = play(two_fights(), (0, commit(2)), (1, commit(1)), rng=Dice(*adds))
    assert state.table.fights[-1].winner == winner


def test_menders_keep_half_their_committed_hands():
    state = play(two_fights(factions=first_is(box.MENDERS)), (0, commit(5)), (1, commit(0)))
    assert (state.table.hands[1][0], state.table.crews[0].resting) == (2, 3)


@pytest.mark.parametrize(("site", "winner"), [(1, 0), (3, 1)])
def test_a_decoy_helps_only_where_it_lies(site, winner):
    state = auction(position(hands={1: {0: 2, 1: 2}}, factions=first_is(box.LAMPERS)), 0, 0, 0, 0)
    turns = [(seat, wait()) for seat in range(4) for _ in ("land", "move")]
    state = play(state, (0, decoy(site)), *turns, (0, commit(0)), (1, commit(1)))
    assert state.table.fights[-1].winner == winner
    assert state.secrets[0].decoy is None


def test_holders_collect_a_tie_collects_nothing_and_the_leader_goes_first():
    state = position("move", {1: {0: 1, 1: 1}, 3: {2: 1}}, seat=3)
    state = with_table(state, cargo=(0, 5, 0, 7, *(0,) * 8))
    table = play(state, (3, wait()), (0, commit(0)), (1, commit(0))).table
    assert [crew.cargo for crew in table.crews] == [0, 0, 7, 0]
    assert (table.hands[1], table.cargo[1]) == ((1, 1, 0, 0), 5 + 1)
    assert table.order == (2, 1, 3, 0)


def test_three_wrecks_beat_any_cargo_at_once():
    state = position("move", {8: {2: 1}, 9: {2: 1}, 11: {2: 1}}, seat=3)
    state = play(with_crew(state, 0, cargo=90), (3, wait()))
    assert GAME.actors(state) == ()
    assert [score > 0 for score in GAME.result(state)] == [False, False, True, False]


def test_after_eight_rounds_cargo_contract_and_coins_decide():
    state = position("move", {0: {0: 1}, 9: {0: 1}, 1: {1: 1}}, seat=3, round=8)
    state = with_secrets(with_secrets(state, 0, contract=(0, 9)), 1, contract=(1, 8))
    state = with_crew(with_secrets(state, 2, contract=(3, 9)), 2, cargo=11, coins=5)
    state = play(state, (3, wait()))
    assert (GAME.actors(state), GAME.rounds(state)) == ((), 8)
    assert GAME.result(state) == [12, 7, 12, 2]


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (with_crew(position(), 1, aboard=11), "12 hands"),
        (with_crew(position(), 1, aboard=13, resting=-1), "12 hands"),
        (with_crew(position(), 1, coins=-1), "-1 coins"),
        (with_gear(position(), 1, 2, 2, 3, 3), "has 4"),
        (with_crew(position(), 1, cards=1), "shows 1"),
        (position()._replace(gear_deck=box.GEAR[1:]), "gear cards"),
        (position()._replace(tide_deck=box.TIDES), "tide card"),
        (position(hands={0: {0: 1, 1: 1, 2: 1}}), "two crews"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_invariant_catches_a_broken_state(broken, message):
    with pytest.raises(InvariantError, match=message):
        GAME.check(broken)


@pytest.mark.parametrize(
    ("options", "seats", "message"),
    [
        ({"faction": ("pirates",) * 4}, 4, "almanackers, stiltwalkers"),
        ({"faction": "menders"}, 4, "a list"),
        ({"harbour": (1, 2, 3, True)}, 4, "1, 2, 3, 4, 5, 6"),
        ({"harbour": (1, 2)}, 4, "2 of 4 seats"),
        ({}, 5, "2 to 4 seats"),
    ],
)
def test_a_bad_setup_names_the_mend(options, seats, message):
    with pytest.raises(RollbookError, match=message):
        Match(Lowwater(**options), seats)


@pytest.mark.parametrize("seats", box.SEATS)
def test_a_game_of_any_size_ends_and_replays(seats, tmp_path):
    match = Match(GAME, seats, seed=seats, check=True, mode="mercy")
    bots = [create_bot("medium", GAME, seat) for seat in range(seats)]
    assert play_out(match, bots).status == "complete"
    match.save(tmp_path / "game.jsonl")
    assert replay(tmp_path / "game.jsonl").state == match.state


def test_one_seed_gives_the_same_cards_and_dice_however_it_is_played():
    def luck(bot):
        rolled = []
        match = Match(GAME, seed="paired", observer=rolled.append)
        play_out(match, [create_bot(bot, GAME, seat) for seat in range(4)])
        faces = [[die.faces for die in rolled if die.player == str(seat)] for seat in range(4)]
        return match.state.table.tides + match.state.tide_deck, faces

    (tides, faces), (other_tides, other_faces) = luck("hard"), luck("easy")
    assert tides == other_tides
    pairs = [
        pair for both in zip(faces, other_faces, strict=True) for pair in zip(*both, strict=False)
    ]
    assert pairs and all(one == other for one, other in pairs)
