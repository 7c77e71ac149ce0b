from dataclasses import dataclass

import pytest

from rollbook import Match, RollbookError
from rollbook.engine.shrink import shrink
from rollbook.errors import InvariantError
from rollbook.games.pig import Pig
from rollbook.games.star_catch import StarCatch
from tests.play.planted import (
    LATE,
    BadInvariant,
    BadView,
    GreedyPig,
    LateTurn,
    careful_pig,
    chase_stars,
    save_crash,
)


def star_crash(tmp_path, game):
    match = Match(game(), seed="1", check=True)
    return save_crash(tmp_path / "crash.jsonl", match, chase_stars(match))


def inputs(steps):
    return [step.action for step in steps if step.action not in ("start", "tick")]


def ticks(steps):
    return sum(step.times for step in steps if step.action == "tick")


def test_a_crash_late_in_a_run_shrinks_to_the_two_inputs_that_cause_it(tmp_path):
    shrunk = shrink(star_crash(tmp_path, LateTurn), LateTurn)
    assert len(inputs(shrunk.original)) > 100
    assert inputs(shrunk.steps) == ["+right", "+left"]
    assert ticks(shrunk.steps) == LATE + 1
    assert shrunk.finished


@pytest.mark.parametrize(("game", "error"), [(BadView, TypeError), (BadInvariant, InvariantError)])
def test_a_bad_view_or_a_broken_invariant_shrinks_too(tmp_path, game, error):
    shrunk = shrink(star_crash(tmp_path, game), game)
    assert isinstance(shrunk.error, error)
    assert inputs(shrunk.steps) == ["+left"]
    assert ticks(shrunk.steps) == 25


def test_a_turn_based_crash_shrinks_and_still_happens(tmp_path):
    match = Match(GreedyPig(), seed="1")
    shrunk = shrink(save_crash(tmp_path / "c.jsonl", match, careful_pig(match)), GreedyPig)
    actions = [step[:2] for step in shrunk.steps for _ in range(step.times)]
    assert len(actions) <= match.action_count()
    again = shrunk.start.copy()
    for seat, action in actions[:-1]:
        again.act(seat, action)
    with pytest.raises(KeyError, match="second helping"):
        again.act(*actions[-1])


@dataclass(frozen=True)
class TwoBugs(Pig):
    def apply(self, table, seat, action, rng):
        if action == "boom" and table.at_stake >= 3:
            raise ValueError("the recorded one")
        if action == "boom":
            raise ValueError("an easier one")
        return table._replace(at_stake=table.at_stake + (action == "add"))


def test_it_does_not_slip_into_another_error_of_the_same_type(tmp_path):
    actions = [*["add", "wait"] * 9, "boom"]
    log = save_crash(tmp_path / "c.jsonl", Match(TwoBugs(), seed="1"), actions)
    assert shrink(log, TwoBugs).steps == [(0, "add", 3), (0, "boom", 1)]


def test_a_spent_budget_is_owned_up_to(tmp_path):
    shrunk = shrink(star_crash(tmp_path, LateTurn), LateTurn, budget=5_000)
    assert not shrunk.finished
    assert inputs(shrunk.steps)[-1] == "+left"


def test_a_mended_crash_has_nothing_to_shrink(tmp_path):
    with pytest.raises(RollbookError, match="does not end in a crash"):
        shrink(star_crash(tmp_path, LateTurn), StarCatch)
