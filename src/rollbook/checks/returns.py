"""What a game's methods and a bot must give back. Each refusal names the one at fault."""

from __future__ import annotations

from typing import Any

from rollbook.bots.playing import checked_candidates
from rollbook.canonical import Json, to_json
from rollbook.engine import Match
from rollbook.engine.game import checked_actors
from rollbook.errors import InvalidTypeError, RollbookError, shown


def acting_seats(match: Match) -> list[int]:
    seats = checked_actors(match.actors)
    if not all(hasattr(seat, "__index__") for seat in seats):
        raise InvalidTypeError(f"actors() gave {shown(seats)}; seats are whole numbers from 0")
    return sorted(match.actors)


def options_for(game: Any, view: Any, seat: int) -> list[Any]:
    try:
        options = list(checked_candidates(game.options(view, seat), "options()"))
    except (AttributeError, TypeError) as error:
        if view is None and "NoneType" in str(error):
            raise InvalidTypeError("view() gave None; return what the seat may see") from error
        raise
    as_action(options, "options()")
    return options


def as_action(given: Any, giver: str) -> Json:
    try:
        return to_json(given)
    except RollbookError as error:
        raise InvalidTypeError(f"{giver} gave an action that cannot be logged: {error}") from None


def forgets_to_return(method: Any, *arguments: Any) -> bool:
    """Whether it gives None, which would crash whichever method is handed the state next."""
    try:
        return method(*arguments) is None
    except Exception:
        return False
