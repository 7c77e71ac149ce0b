import itertools

import pytest

from rollbook import Match, RollbookError
from rollbook.bots import create_bot, play_out
from rollbook.games.pig import Pig, Table, View
from rollbook.games.pig_bots import MAX_SOLVED_GOAL, win_chances
from tests.support import cases


def choice(bot, scores, at_stake, goal=100):
    view = View(0, Table(scores, 0, at_stake, None))
    (action,) = create_bot(bot, Pig(goal), 0)(view, None)
    return action


def test_hold_holds_at_its_number_or_when_that_wins():
    assert [choice("hold-25", (0, 0), stake) for stake in (24, 25)] == ["roll", "hold"]
    assert [choice("hold", (0, 0), stake) for stake in (19, 20)] == ["roll", "hold"]
    assert [choice("hold-25", (95, 0), stake) for stake in (4, 5)] == ["roll", "hold"]
    assert choice("hold-0", (0, 0), 0) == "roll"


def test_the_first_players_chance_is_the_known_one():
    known = cases("study")["pig"]["optimal_first_player"]
    assert win_chances(100)[0][0] == pytest.approx(known, abs=1e-8)


def test_optimal_agrees_with_value_iteration_in_every_position():
    goal = 12
    positions = [
        each for each in itertools.product(range(goal), repeat=3) if each[0] + each[2] < goal
    ]
    value = dict.fromkeys(positions, 0.5)

    def worth(mine, theirs, stake):
        faces = sum(value.get((mine, theirs, stake + face), 1) for face in range(2, 7))
        held = 1 - value[theirs, mine + stake, 0] if stake else 0
        return {"roll": (1 - value[theirs, mine, 0] + faces) / 6, "hold": held}

    for _ in range(60):
        for position in reversed(positions):
            value[position] = max(worth(*position).values())
    for mine, theirs, stake in positions:
        chosen = choice("optimal", (mine, theirs), stake, goal)
        assert worth(mine, theirs, stake)[chosen] == pytest.approx(value[mine, theirs, stake])


def test_optimal_holds_at_21_from_the_start_and_goes_on_when_far_behind():
    assert [choice("optimal", (0, 0), stake) for stake in (20, 21)] == ["roll", "hold"]
    assert choice("optimal", (0, 0, 99), 60) == "roll"


@pytest.mark.parametrize("seats", [1, 2, 4])
def test_no_candidate_of_theirs_is_ever_refused(seats):
    game = Pig(30)
    names = itertools.islice(itertools.cycle(["optimal", "hold-1", "random"]), seats)
    played = play_out(Match(game, seats, 1), [create_bot(n, game, s) for s, n in enumerate(names)])
    assert played.status == "complete"
    assert not any(each.reasons for each in played.rejections)


def test_a_goal_too_large_to_solve_is_refused():
    with pytest.raises(RollbookError, match="limit of 300"):
        win_chances(MAX_SOLVED_GOAL + 1)
