"""Games with a bug planted in each, and a player that is good at Star Catch."""

from dataclasses import dataclass, replace

from rollbook import Match
from rollbook.engine import Failure
from rollbook.engine.drawing import Circle
from rollbook.engine.program import Press
from rollbook.games import star_catch
from rollbook.games.pig import Pig
from rollbook.games.star_catch import StarCatch

LATE = 3_000


def star_catch_with(**functions):
    return replace(StarCatch.program, **functions)


def _update_that_trips_late(message, model):
    if model.tick > LATE and message == Press("left") and model.basket > 400:
        raise IndexError(f"turned at tick {model.tick}")
    return star_catch.update(message, model)


def _view_that_trips_at_the_wall(model):
    return [Circle(model.basket / 2 if model.basket < 100 else model.basket, 400, 9, 0xFFFFFF)]


def _check_that_forbids_the_wall(model):
    assert model.basket >= 100, "too far left"


@dataclass(frozen=True)
class LateTurn(StarCatch):
    program = star_catch_with(update=_update_that_trips_late)


@dataclass(frozen=True)
class BadView(StarCatch):
    program = star_catch_with(view=_view_that_trips_at_the_wall)


@dataclass(frozen=True)
class BadInvariant(StarCatch):
    program = star_catch_with(check=_check_that_forbids_the_wall)


@dataclass(frozen=True)
class BadKey(StarCatch):
    program = star_catch_with(keys=("Left",))


@dataclass(frozen=True)
class GreedyPig(Pig):
    def apply(self, table, seat, action, rng):
        if action == "hold" and table.scores[seat] >= 10:
            raise KeyError("second helping")
        return super().apply(table, seat, action, rng)


def chase_stars(match):
    """The actions of a player who runs for the next star to land, and rolls from key to key."""
    yield from ["tick"] * 50
    yield "start"
    while not match.over:
        model = match.state.model
        falling = [star for star in model.stars if star.lands > model.tick]
        gap = min(falling, key=lambda star: star.lands).x - model.basket if falling else 0
        wanted = () if abs(gap) < 36 else ("right",) if gap > 0 else ("left",)
        yield from (f"+{key}" for key in wanted if key not in model.held)
        yield from (f"-{key}" for key in model.held if key not in wanted)
        yield "tick"


def played(game, actions_of, seed="1"):
    match = Match(game, seed=seed, check=True)
    for action in actions_of(match):
        match.act(0, action)
    return match


def save_crash(path, match, actions):
    """Play until something raises, and save that as a crash."""
    for action in actions:
        seat, before = min(match.actors), match.copy()
        try:
            match.act(seat, action)
            match.public_view()
        except Exception as error:
            before.save(path, failure=Failure.of(error, seat, action))
            return path
    raise AssertionError("the planted bug was not reached")


def careful_pig(match):
    while not match.over:
        yield "hold" if match.state.at_stake >= 4 else "roll"
