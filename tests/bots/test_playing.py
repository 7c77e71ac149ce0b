import itertools

import pytest

from rollbook import Match, RollbookError, replay
from rollbook.bots import bot_stream, create_bot, play_out, take_turn
from rollbook.engine import Failure
from rollbook.games.pig import Pig
from tests.engine.toys import Echo, Sandbox


def hopeful(view, rng, *, waste=0):
    rng.rolls(6, waste)
    yield from ("fly", "hold", "roll")


def test_candidates_are_tried_in_order_and_refusals_counted():
    match = Match(Pig(), 2, "1")
    played = play_out(match, [hopeful, hopeful])
    mine = [entry.action for entry in match.entries() if entry.seat == 0]
    assert (played.status, played.actions) == ("complete", match.action_count())
    rejections = played.rejections[0]
    assert rejections.reasons == {
        "unknown action": len(mine),
        "nothing to hold": mine.count("roll"),
    }
    assert (rejections.first_candidates, rejections.deepest) == (len(mine), 2)


def test_thinking_moves_no_die():
    def trace(name):
        match = Match(Pig(), 2, "1")
        play_out(match, [create_bot(name, match.game, seat) for seat in (0, 1)])
        return match.trace_hash()

    name = "tests.bots.test_playing:hopeful"
    assert trace(name) == trace(f"{name}-50")


def test_the_scheduler_is_seeded_and_lets_everyone_act():
    def seats(seed):
        match = Match(Echo(), seed=seed)
        assert (
            play_out(match, [lambda view, rng: ["x"]] * 2, max_actions=40).status == "action-limit"
        )
        return [entry.seat for entry in match.entries()]

    assert seats(1) == seats(1) != seats(2)
    assert set(seats(1)) == {0, 1}


def test_a_bot_with_endless_bad_candidates_is_a_deadlock():
    assert (
        play_out(Match(Pig()), [lambda view, rng: itertools.repeat("fly")] * 2).status == "deadlock"
    )


@pytest.mark.parametrize(
    ("game", "action", "status"),
    [(Sandbox(), {"fail": "bug"}, "exception"), (Echo(), "forbidden", "invariant")],
)
def test_a_failure_leaves_a_log_that_repeats_it(game, action, status):
    match = Match(game, check=True)
    played = play_out(match, [lambda view, rng: [action]] * 2)
    assert played.status == status
    with pytest.raises(type(played.error)):
        replay(match.log_lines(failure=played.failure), game)
    with pytest.raises(type(played.error)):
        take_turn(match, 0, lambda view, rng: [action], bot_stream(match, "test"))


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("genius", None, "choose from hold, optimal, random, search"),
        ("random-3", None, "takes no number"),
        ("random", {"depth": 2}, "no parameter 'depth'"),
        ("rollbook:__version__", None, "not a bot"),
    ],
)
def test_bad_bots_are_named(name, parameters, message):
    with pytest.raises(RollbookError, match=message):
        create_bot(name, Pig(), 0, parameters)


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view, rng: {"card": 3}, "yield the action"),
        (lambda view, rng: "roll", "yield the action"),
        (lambda view, rng: None, "yield the action"),
        (lambda view, rng: ["fly"], "refused most: unknown action"),
        (lambda view, rng: [view.no_such_field], "test_playing.py line"),
    ],
)
def test_a_bots_mistake_is_named(bot, message):
    assert message in play_out(Match(Pig()), [bot, bot]).failure.error


class Cave(Pig):
    def apply(self, table, seat, action, rng):
        if action == "dig":
            raise KeyError("roof")
        return super().apply(table, seat, action, rng)


def test_a_crash_on_a_bots_turn_can_be_saved_and_happens_again():
    match = Match(Cave(), 2, "1")
    with pytest.raises(KeyError):
        take_turn(match, 0, lambda view, rng: ["fly", "dig"], bot_stream(match, "seat/0"))
    assert match.failure == Failure("KeyError: 'roof'", 0, "dig")
    with pytest.raises(KeyError, match="roof"):
        replay(match.log_lines(failure=match.failure), Cave)
    match.act(0, "roll")
    assert match.failure is None


def test_a_failure_without_its_action_blames_no_seat():
    """Or replay would try None, be refused, and report that the crash is gone."""
    assert Failure.of(KeyError("k"), 1) == Failure("KeyError: 'k'")
    assert Failure.of(KeyError("k"), 1, None) == Failure("KeyError: 'k'", 1, None)


def test_a_name_is_not_taken_for_a_bot_nor_a_turn_out_of_order():
    match = Match(Pig())
    rng = bot_stream(match, "seat/1")
    for call in (
        lambda: play_out(match, ["random"] * 2),
        lambda: take_turn(match, 0, "random", rng),
    ):
        with pytest.raises(RollbookError, match="create_bot"):
            call()
    with pytest.raises(RollbookError, match="seat 1 may not act"):
        take_turn(match, 1, hopeful, rng)
