from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from rollbook.luck.mode import Counters, Mode, Uniform


@dataclass(frozen=True)
class Pure(Mode):
    """The draw, unchanged."""

    name = "pure"

    @property
    def description(self) -> str:
        return (
            "Every face is equally likely, whatever came before. It gives up nothing: this is the "
            "fair one, streaks and droughts included."
        )

    def pick(self, source: Uniform, sides: int, player: str, counters: Counters) -> int:
        return source.roll(sides)

    def odds(self, face: int, sides: int, player: str, counters: Counters) -> Fraction:
        return Fraction(1, sides)

    def rolls(
        self, source: Uniform, sides: int, count: int, player: str, counters: Counters
    ) -> list[int]:
        return source.rolls(sides, count)
