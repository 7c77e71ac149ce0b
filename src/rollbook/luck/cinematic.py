from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

from rollbook.canonical import sha256_hex
from rollbook.errors import InvalidTypeError, shown
from rollbook.luck.mode import Counters, Mode, Uniform
from rollbook.personalities import PERSONALITIES, Cycle, Personality, Rally, personality
from rollbook.streams import key_text

_Take: TypeAlias = Literal["plain", "hot", "cold", "middle"]


@dataclass(frozen=True)
class Cinematic(Mode):
    """Three dice are drawn for each roll, and the player's personality picks among them.

    `cast` maps players to personalities. A player who is not in it gets one by their name's hash.
    """

    name = "cinematic"
    cast: Mapping[str, str] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not isinstance(self.cast, Mapping):
            raise InvalidTypeError(
                f'cast is {shown(self.cast)}; use a mapping such as {{"red": "the_prodigy"}}'
            )
        cast = {key_text(who, "player"): personality(part).name for who, part in self.cast.items()}
        object.__setattr__(self, "cast", cast)

    @property
    def description(self) -> str:
        return (
            "Each player's dice follow a personality: Steady Eddie, The Prodigy or Old Reliable. "
            "It gives up independence or even odds, and buys a story."
        )

    def personality_of(self, player: str) -> Personality:
        name = self.cast.get(player)
        return _uncast(player) if name is None else PERSONALITIES[name]

    def pick(self, source: Uniform, sides: int, player: str, counters: Counters) -> int:
        a, b, c = source.rolls(sides, 3)
        take = self._take(player, counters)
        if take == "plain":
            return a
        lower, higher = (a, b) if a < b else (b, a)
        if take == "middle":
            return lower if c < lower else higher if c > higher else c
        return higher if take == "hot" else lower

    def note(self, face: int, sides: int, player: str, counters: Counters) -> None:
        arc = self.personality_of(player).arc
        if type(arc) is Rally:
            lows = counters.get("lows", 0)
            counters["lows"] = lows + (lows < arc.after_lows) if face <= sides // 3 else 0
        elif type(arc) is Cycle:
            _turn(arc, face <= sides // 3, counters)

    def odds(self, face: int, sides: int, player: str, counters: Counters) -> Fraction:
        take = self._take(player, counters)
        below, above = face - 1, sides - face
        if take == "plain":
            return Fraction(1, sides)
        if take == "middle":
            return Fraction(6 * below * above + 3 * (below + above) + 1, sides**3)
        return Fraction(2 * (below if take == "hot" else above) + 1, sides**2)

    def _take(self, player: str, counters: Counters) -> _Take:
        arc = self.personality_of(player).arc
        if type(arc) is Rally:
            return "hot" if counters.get("lows", 0) >= arc.after_lows else "plain"
        if type(arc) is Cycle:
            return (
                "hot" if "hot_left" in counters else "plain" if "plain_left" in counters else "cold"
            )
        return "middle"


def _turn(arc: Cycle, low: bool, counters: Counters) -> None:
    """Move a cycle on by one roll. Only the counters of the spell in force are present."""
    if "hot_left" in counters:
        left = counters.pop("hot_left") - 1
        counters["hot_left" if left else "plain_left"] = left or arc.plain_rolls
    elif "plain_left" in counters:
        if left := counters.pop("plain_left") - 1:
            counters["plain_left"] = left
    else:
        rolls, lows = counters.pop("cold_rolls", 0) + 1, counters.pop("lows", 0) + low
        if lows >= arc.cold_until_lows or rolls >= arc.cold_at_most:
            counters["hot_left"] = rolls
        else:
            counters["cold_rolls"], counters["lows"] = rolls, lows


@functools.lru_cache(maxsize=4096)
def _uncast(player: str) -> Personality:
    return tuple(PERSONALITIES.values())[int(sha256_hex(player), 16) % 3]
