from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rollbook.errors import InvalidValueError
from rollbook.luck import large_bag
from rollbook.luck.mode import Counters, Mode, Uniform
from rollbook.streams.arguments import check_bound

MAX_COPIES = 1_000
LISTED_UP_TO = 256
"""A bag of this size or less lists the faces left. A larger one remembers only those taken."""


@dataclass(frozen=True)
class Bag(Mode):
    """Faces come out of a bag that holds `copies` of each, and is refilled when empty."""

    name = "bag"
    copies: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "copies", check_bound(self.copies, "copies"))
        if self.copies > MAX_COPIES:
            raise InvalidValueError(f"copies is over the limit of {MAX_COPIES:,}; use fewer")

    @property
    def description(self) -> str:
        times = "once" if self.copies == 1 else f"{self.copies} times"
        return (
            f"Every face comes up {times} before the bag is refilled. It gives up independence, "
            "since the end of a bag can be foreseen, and buys short droughts: at most "
            f"{10 * self.copies} other rolls lie between two sixes on a d6."
        )

    def pick(self, source: Uniform, sides: int, player: str, counters: Counters) -> int:
        size = sides * self.copies
        if size <= LISTED_UP_TO:
            left: Sequence[int] = counters.get("left") or _full(sides, self.copies)
            return left[source.below(len(left))]
        taken = counters.get("taken", large_bag.EMPTY)
        return large_bag.nth_left(taken, source.below(size - taken[0]), sides, self.copies)

    def note(self, face: int, sides: int, player: str, counters: Counters) -> None:
        size = sides * self.copies
        if size <= LISTED_UP_TO:
            left = counters.get("left")
            if not left:
                left = counters["left"] = list(_full(sides, self.copies))
            if face in left:
                left.remove(face)
            return
        taken = counters.get("taken", large_bag.EMPTY)
        if large_bag.times_taken(taken, face, sides) < self.copies:
            last = taken[0] + 1 == size
            counters["taken"] = large_bag.EMPTY if last else large_bag.take(taken, face, 1, sides)

    def odds(self, face: int, sides: int, player: str, counters: Counters) -> Fraction:
        size = sides * self.copies
        if size <= LISTED_UP_TO:
            left = counters.get("left") or _full(sides, self.copies)
            return Fraction(left.count(face), len(left))
        taken = counters.get("taken", large_bag.EMPTY)
        return Fraction(self.copies - large_bag.times_taken(taken, face, sides), size - taken[0])


@functools.cache
def _full(sides: int, copies: int) -> tuple[int, ...]:
    return tuple(face for face in range(1, sides + 1) for _ in range(copies))
