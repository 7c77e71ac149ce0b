import itertools

import pytest

from rollbook import Match, RollbookError, replay
from rollbook.engine.program import Press, Release, Tick
from rollbook.games.star_catch import HALF_BASKET, REACH, Model, Star, StarCatch, update
from tests.play.planted import chase_stars, played


def stand_still(match):
    yield "start"
    while not match.over:
        yield "tick"


def sky(game, actions_of):
    match, stars = Match(game, seed="1"), {}
    for action in actions_of(match):
        match.act(0, action)
        if match.state.model:
            stars |= dict.fromkeys(match.state.model.stars)
    return list(stars)


def test_a_board_has_one_sky_whatever_the_player_does():
    stars = sky(StarCatch(board=5), stand_still)
    assert stars == sky(StarCatch(board=5), chase_stars)
    assert stars != sky(StarCatch(board=6), stand_still)
    assert len({star.lands - star.born for star in stars}) > 20
    assert all(a.x != b.x for a, b in itertools.pairwise(stars))


def test_a_run_lasts_its_seconds_and_rewards_skill():
    idle, keen = (played(StarCatch(board=5), player) for player in (stand_still, chase_stars))
    assert idle.state.tick == keen.state.tick == 3_600
    assert keen.result()[0] > 5 * idle.result()[0]


@pytest.mark.parametrize(
    ("offset", "gold", "streak", "score", "streak_after"),
    [
        (REACH, False, 0, 1, 1),
        (REACH + 1, False, 9, 0, 0),
        (0, True, 4, 10, 5),
        (0, False, 99, 4, 100),
    ],
)
def test_a_landing_star_scores_by_its_colour_and_the_streak(
    offset, gold, streak, score, streak_after
):
    model = Model(1, 600, basket=300, stars=(Star(300 + offset, 0, 1, gold),), streak=streak)
    after = update(Tick(1), model)
    assert (after.score, after.streak) == (score, streak_after)


def test_the_last_key_held_steers_and_the_wall_stops_the_basket():
    model = Model(1, 600)
    for message in (Press("left"), Press("right"), Tick(1)):
        model = update(message, model)
    assert model.speed > 0
    for message in (Release("right"), *map(Tick, range(2, 90))):
        model = update(message, model)
    assert model.basket == HALF_BASKET


def test_ten_minutes_take_under_20_kb_compressed_and_replay(tmp_path):
    match, log = played(StarCatch(seconds=600), chase_stars), tmp_path / "run.jsonl.gz"
    match.save(log)
    assert match.action_count() > 36_000 + 1_500
    assert log.stat().st_size < 20_000
    assert replay(log).result() == match.result()


@pytest.mark.parametrize("board", [1, 2, 3])
def test_every_star_can_be_caught(board):
    game = StarCatch(board=board)
    assert played(game, chase_stars).state.model.streak == len(sky(game, stand_still))


def test_a_run_needs_some_seconds():
    with pytest.raises(RollbookError, match="seconds"):
        StarCatch(seconds=0)
