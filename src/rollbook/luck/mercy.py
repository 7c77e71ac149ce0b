from __future__ import annotations

import functools
from dataclasses import dataclass
from fractions import Fraction

from rollbook.canonical import Json
from rollbook.errors import InvalidValueError, shown
from rollbook.luck.mode import Counters, Mode, Uniform
from rollbook.streams.arguments import check_bound


@dataclass(frozen=True)
class Mercy(Mode):
    """After `streak` low rolls in a row, the next is lifted to a floor.

    `low` and `floor` are shares of the sides, such as `Fraction(1, 3)`, `"1/3"` or `0.25`.
    """

    name = "mercy"
    streak: int = 3
    low: Fraction | float | str = "1/3"
    floor: Fraction | float | str = "3/4"

    def __post_init__(self) -> None:
        object.__setattr__(self, "streak", check_bound(self.streak, "streak"))
        object.__setattr__(self, "low", _share(self.low, "low"))
        object.__setattr__(self, "floor", _share(self.floor, "floor"))

    @property
    def description(self) -> str:
        return (
            f"After {self.streak} low rolls in a row ({self._highest_low(20)} or less on a d20), "
            f"the next is at least {self._floor_face(20)}. It gives up independence and raises the "
            "average, and buys relief after a cold run."
        )

    @property
    def parameters(self) -> dict[str, Json]:
        return {"floor": str(self.floor), "low": str(self.low), "streak": self.streak}

    def pick(self, source: Uniform, sides: int, player: str, counters: Counters) -> int:
        face = source.roll(sides)
        if counters.get("lows", 0) < self.streak:
            return face
        return max(face, self._floor_face(sides))

    def note(self, face: int, sides: int, player: str, counters: Counters) -> None:
        lows = counters.get("lows", 0)
        goes_on = lows < self.streak and face <= self._highest_low(sides)
        counters["lows"] = lows + 1 if goes_on else 0

    def odds(self, face: int, sides: int, player: str, counters: Counters) -> Fraction:
        floor = 1 if counters.get("lows", 0) < self.streak else self._floor_face(sides)
        return Fraction(0 if face < floor else floor if face == floor else 1, sides)

    def _highest_low(self, sides: int) -> int:
        numerator, denominator = self._low
        return sides * numerator // denominator

    def _floor_face(self, sides: int) -> int:
        numerator, denominator = self._floor
        return max(1, -(-sides * numerator // denominator))

    @functools.cached_property
    def _low(self) -> tuple[int, int]:
        return Fraction(self.low).as_integer_ratio()

    @functools.cached_property
    def _floor(self) -> tuple[int, int]:
        return Fraction(self.floor).as_integer_ratio()


def _share(value: Fraction | float | str, name: str) -> Fraction:
    refusal = InvalidValueError(
        f'{name} is {shown(value)}; use a share of the sides from 0 to 1, such as "1/3" or 0.25'
    )
    # An exponent could ask Fraction for a number with a billion digits.
    if isinstance(value, bool) or (isinstance(value, str) and "e" in value.lower()):
        raise refusal
    try:
        share = Fraction(value)
    except (ArithmeticError, TypeError, ValueError):
        raise refusal from None
    if not 0 <= share <= 1:
        raise refusal
    # The float 1/3 is a hair under a third, which would stop a 2 being low on a d6.
    share = share.limit_denominator(10**6) if isinstance(value, float) else share
    if share.denominator > 10**30:
        raise InvalidValueError(f"{name} has more than 30 digits; round it")
    return share
