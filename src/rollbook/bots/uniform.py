from __future__ import annotations

from typing import Any

from rollbook.errors import InvalidTypeError
from rollbook.streams import Stream


def random_bot(view: Any, rng: Stream, *, game: Any, seat: int) -> list[Any]:
    """The game's options, in a random order."""
    try:
        options = game.options
    except AttributeError:
        raise InvalidTypeError(
            f"the random bot needs options(view, seat), which {game.name} does not have"
        ) from None
    candidates = list(options(view, seat))
    rng.shuffle(candidates)
    return candidates
