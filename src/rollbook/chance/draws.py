"""The usual draws of an action game. Each takes a seed and returns `(next_seed, value)`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from rollbook.chance.arcade import AnySeed, rnd
from rollbook.chance.generator import integer, shuffled, uniform
from rollbook.errors import InvalidValueError, shown
from rollbook.streams.arguments import check_ordered, check_whole

T = TypeVar("T")

_NO_PREVIOUS = object()


def rnd_range(seed: AnySeed, low: int, high: int) -> tuple[AnySeed, int]:
    """A whole number from `low` to `high`, both included."""
    return integer(low, high).step(seed)


def rnd_percent(seed: AnySeed, percent: int) -> tuple[AnySeed, bool]:
    """True `percent` times in 100. It draws at 0 and 100 too, so tuning moves no later draw."""
    if not 0 <= check_whole(percent, "percent") <= 100:
        raise InvalidValueError(f"percent is {shown(percent)}; use a whole number from 0 to 100")
    seed, value = rnd(seed, 100)
    return seed, bool(value < percent)


def rnd_pick(
    seed: AnySeed, items: Sequence[T], previous: object = _NO_PREVIOUS
) -> tuple[AnySeed, T]:
    """One of `items` that is not equal to `previous`, unless they all are."""
    others = [item for item in check_ordered(items) if item != previous]
    return uniform(others or items).step(seed)


def rnd_shuffle(seed: AnySeed, items: Sequence[T]) -> tuple[AnySeed, list[T]]:
    """A new list of `items`, shuffled."""
    return shuffled(items).step(seed)
