"""The actions that draw dice."""

from __future__ import annotations

from collections import Counter

from rollbook.canonical import Json
from rollbook.dice import NotationError, parse
from rollbook.errors import RuleError, shown
from rollbook.games.dice_room.fields import Action, State, field, number
from rollbook.service import GameRng, Source

VISIBILITIES = ("public", "hidden", "blind")
MAX_REPEAT = 20
MAX_DICE = 10_000
MAX_BATCH_SIDES = 1_000


def visibility_of(action: Action) -> str:
    visibility = field(action, "visibility", str)
    if visibility not in VISIBILITIES:
        raise RuleError(
            "bad action", f'"visibility" is {shown(visibility)}; use {", ".join(VISIBILITIES)}'
        )
    return visibility


def roll(state: State, seat: int, action: Action, rng: GameRng) -> dict[str, Json]:
    """The outcome of a roll. With `repeat`, `totals` has each roll's and `total` their sum."""
    repeat = number(action, "repeat", 1, MAX_REPEAT, default=1)
    source = _source(state, seat, visibility_of(action), rng)
    totals: list[int] = []
    dice: list[Json] = []
    try:
        expression = parse(field(action, "expression", str))
        for turn in range(repeat):
            rolled = expression.roll(source)
            totals.append(rolled.total)
            which = {"repeat": turn} if turn else {}
            dice += [die.to_json() | which for die in rolled.dice]
            if len(dice) > MAX_DICE:
                raise RuleError("too many dice", f"the limit is {MAX_DICE:,}; repeat fewer times")
    except NotationError as error:
        raise RuleError("bad notation", error.message) from error
    outcome = {"total": sum(totals), "dice": dice, "mode": source.mode.name}
    return {**outcome, "totals": totals} if repeat > 1 else outcome


def batch(state: State, seat: int, action: Action, rng: GameRng) -> dict[str, Json]:
    """Many dice for the charts. Their own stream leaves the players' bags and streaks alone."""
    sides = number(action, "sides", 2, MAX_BATCH_SIDES)
    source = _source(state, seat, "batch", rng)
    counts = Counter(source.rolls(sides, number(action, "count", 1, MAX_DICE)))
    return {"counts": [counts[face] for face in range(1, sides + 1)], "mode": source.mode.name}


def _source(state: State, seat: int, use: str, rng: GameRng) -> Source:
    return rng(f"{use}/{state['players'][seat]['salt']}", seat)
