"""A luck mode of a user's own, with a parameter, and counters that it changes in place."""

from dataclasses import dataclass
from fractions import Fraction

from rollbook import Mode


@dataclass(frozen=True)
class NoRepeats(Mode):
    name = "no_repeats"
    description = "Never the same face twice running."
    step: int = 1

    def pick(self, source, sides, player, counters):
        return (sum(counters.get("seen", [])[-1:]) + source.below(sides - 1)) % sides + 1

    def note(self, face, sides, player, counters):
        counters.setdefault("seen", []).append(face)

    def odds(self, face, sides, player, counters):
        return Fraction(face != counters.get("seen", [sides])[-1], sides - 1)
