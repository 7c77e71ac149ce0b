"""Everything that is kept about one player's die. This is the work done on each roll."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Sequence

from rollbook.audit.bets import CountBet, EchoBet, log_sum
from rollbook.audit.die import HIGH, LOW, Die
from rollbook.audit.promise import Promise
from rollbook.audit.suspects import (
    BAG,
    BAG_FOLLOWED_UP_TO,
    SPELLS,
    SUSPECTS,
    first_states,
    log_payout,
)
from rollbook.audit.trail import RECENT, Trail
from rollbook.luck import Counters

LOWS_FOLLOWED = 3
_PRODIGY = SUSPECTS.index("the_prodigy")
_BAG = SUSPECTS.index("bag")
_LOG_3, _LOG_6 = math.log(3), math.log(6)


class Run:
    """Where one unbroken sequence of rolls stands. A mode's counters belong to one of these."""

    __slots__ = (
        "bag",
        "highs",
        "last_seen",
        "lows",
        "luck",
        "mid_cycle",
        "recency",
        "rolls",
        "states",
        "tally",
    )

    def __init__(self, tally: Tally, prodigy: Counters | None = None) -> None:
        """`prodigy` is where that personality's cycle stands, if that is known."""
        die = tally.die
        self.tally = tally
        self.rolls = self.lows = self.highs = 0
        self.luck = 0.0
        self.recency = bytearray(range(len(die.bins)))
        self.last_seen = [0] * len(die.bins)
        self.states = list(first_states(die.sides)) if die.sides else []
        if prodigy:
            self.states[_PRODIGY] = self.states[_PRODIGY].at(prodigy)
        self.bag: Counters = {}
        self.mid_cycle = False
        """Whether the declared mode had counters after the last roll."""
        tally.runs[self] = None

    def close(self) -> None:
        del self.tally.runs[self]
        spare_bits = max(0, self.rolls.bit_length() - 5)  # so that few lengths need keeping
        self.tally.closed_runs[-(-self.rolls >> spare_bits) << spare_bits] += 1


class Tally:
    """The counts and bets of one player's die under one mode, over all of its sequences."""

    def __init__(self, die: Die, *, bent: bool, personality: str | None = None) -> None:
        self.die = die
        self.personality = personality
        self.promise = Promise(die) if bent else None
        self.runs: dict[Run, None] = {}
        self.closed_runs: Counter[int] = Counter()
        self.unordered: Counter[int] = Counter()
        """Counts by bin that came with no order, so that no bet saw them."""
        self.unordered_sum = 0

        self.faces = CountBet([0] * len(die.bins))
        self._recency = CountBet([0] * len(die.bins))
        self._after_lows = [CountBet([0, 0, 0]) for _ in range(LOWS_FOLLOWED)]
        self._after_highs = CountBet([0, 0, 0])
        self._echo = EchoBet()
        self.likeness = [0.0 if die.sides else -math.inf] * len(SUSPECTS)
        """The log of what a bet on each suspect's odds has won."""
        if (die.sides or 0) > BAG_FOLLOWED_UP_TO:
            self.likeness[_BAG] = -math.inf
        self._log_e: float | None = 0.0

        self.rolls_after_lows = [0] * (LOWS_FOLLOWED + 1)
        self.sum_after_lows = [0] * (LOWS_FOLLOWED + 1)
        self.rolls_in_spell = [0] * len(SPELLS)
        self.sum_in_spell = [0] * len(SPELLS)
        self.gaps = [0] * (len(die.gap_ends) + 1)
        self.longest_cold_streak = self.longest_drought = 0
        self.spells: deque[int] = deque(maxlen=RECENT)
        self.trail = Trail()

    def add(self, run: Run, faces: Sequence[int]) -> list[float]:
        """Take the next faces of `run`, and return the luck of each."""
        lucks = self._add_in_order(run, faces)
        self.trail.extend(lucks, self.die.luck_deviation)
        if run.states:
            self._follow_suspects(run, faces)
        if self.likeness[_BAG] > -math.inf:
            self._follow_bag(run, faces)
        self._log_e = None
        return lucks

    @property
    def log_e(self) -> float:
        """The mean of three parts: the faces, their order, and the known modes."""
        if self._log_e is None:
            one, two, three = self._after_lows
            on_order = (self._recency, one, two, three, self._after_highs, self._echo)
            on_modes = self.likeness
            if self.promise is not None:
                on_modes = [*on_modes, self.promise.log_likeness]
            share = math.log(len(on_modes))
            parts = [self.faces.log_e]
            for bet in on_order:
                parts.append(bet.log_e - _LOG_6)
            for won in on_modes:
                parts.append(won - share)
            self._log_e = log_sum(parts) - _LOG_3
        return self._log_e

    def _add_in_order(self, run: Run, faces: Sequence[int]) -> list[float]:
        die, recency, last_seen = self.die, run.recency, run.last_seen
        rolls, lows, highs, before = run.rolls, run.lows, run.highs, run.luck
        longest_gap = die.gap_ends[-1]
        lucks = []
        for face in faces:
            place, chance, zone, luck = die[face]
            self.faces.settle(place, chance)
            rank = recency.index(place)
            self._recency.settle(rank, chance)
            del recency[rank]
            recency.insert(0, place)
            if lows:
                for bet in self._after_lows[:lows]:
                    bet.settle(zone, die.zone_chances[zone])
            elif highs > 1:
                self._after_highs.settle(zone, die.zone_chances[zone])
            self._echo.settle(luck * before)

            rolls += 1
            if rolls > longest_gap:  # sooner than this, the longest gaps could not be seen
                gap = rolls - last_seen[place]
                self.gaps[-1 if gap > longest_gap else die.gap_groups[gap]] += 1
            last_seen[place] = rolls
            if rolls - last_seen[-1] > self.longest_drought:
                self.longest_drought = rolls - last_seen[-1]
            followed = lows if lows < LOWS_FOLLOWED else LOWS_FOLLOWED
            self.rolls_after_lows[followed] += 1
            self.sum_after_lows[followed] += face
            lows = lows + 1 if zone == LOW else 0
            highs = highs + 1 if zone == HIGH else 0
            if lows > self.longest_cold_streak:
                self.longest_cold_streak = lows
            before = luck
            lucks.append(luck)
        run.rolls, run.lows, run.highs, run.luck = rolls, lows, highs, before
        return lucks

    def _follow_suspects(self, run: Run, faces: Sequence[int]) -> None:
        mercy, eddie, prodigy, reliable = run.states
        likeness = self.likeness
        for face in faces:
            spell = prodigy.spell
            self.rolls_in_spell[spell] += 1
            self.sum_in_spell[spell] += face
            self.spells.append(spell)
            won, mercy = mercy[face]
            likeness[0] += won
            won, eddie = eddie[face]
            likeness[1] += won
            won, prodigy = prodigy[face]
            likeness[2] += won
            won, reliable = reliable[face]
            likeness[3] += won
        run.states = [mercy, eddie, prodigy, reliable]

    def _follow_bag(self, run: Run, faces: Sequence[int]) -> None:
        sides = self.die.bins[-1][1]
        for face in faces:
            self.likeness[_BAG] += log_payout(BAG.odds(face, sides, "", run.bag), sides)
            if self.likeness[_BAG] == -math.inf:
                return
            BAG.note(face, sides, "", run.bag)
