import pytest

from rollbook import Match, RollbookError, RuleError
from rollbook.games.pig import Pig, Table


class Loaded:
    def __init__(self, face):
        self.roll = lambda sides: face

    def __call__(self, purpose, player):
        return self


def test_a_roll_adds_to_the_stake_and_a_one_loses_it():
    table = Table((10, 20), 0, 7, None)
    assert Pig().apply(table, 0, "roll", Loaded(5)) == Table((10, 20), 0, 12, 5)
    assert Pig().apply(table, 0, "roll", Loaded(1)) == Table((10, 20), 1, 0, 1)


@pytest.mark.parametrize(("stake", "actors"), [(4, (0,)), (5, ())])
def test_holding_banks_the_stake_and_wins_at_the_goal(stake, actors):
    table = Pig().apply(Table((0, 0, 95), 2, stake, 4), 2, "hold", None)
    assert (table.scores, Pig().actors(table)) == ((0, 0, 95 + stake), actors)


@pytest.mark.parametrize(
    ("action", "reason"), [("hold", "nothing to hold"), ("x", "unknown action")]
)
def test_refusals(action, reason):
    with pytest.raises(RuleError) as caught:
        Match(Pig()).act(0, action)
    assert caught.value.reason == reason


@pytest.mark.parametrize("goal", ["x", 0, 2.5])
def test_a_goal_that_is_no_score_is_refused(goal):
    with pytest.raises(RollbookError, match="goal must be"):
        Pig(goal=goal)
