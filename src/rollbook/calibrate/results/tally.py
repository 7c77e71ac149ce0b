"""Running counts of a study's games, so that none has to stay in memory."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from rollbook.bots.playing import Rejections
from rollbook.calibrate.design import Design
from rollbook.calibrate.results.ordering import Ordering
from rollbook.calibrate.settings import label
from rollbook.canonical import Json

MAX_REASONS = 200
"""For each bot. Beyond it, a game is putting details into what should be a fixed phrase."""
FAILURES_LISTED = 20
BLOCKS_COMPARED = 100


class Scores:
    """The mean and spread of one bot's scores, by Welford's method."""

    def __init__(self) -> None:
        self.count = 0
        self.mean = self._squares = 0.0

    def add(self, score: float) -> None:
        self.count += 1
        before = self.mean
        self.mean += score / self.count - before / self.count  # the difference could overflow
        self._squares += (score - before) * (score - self.mean)

    @property
    def standard_error(self) -> float | None:
        if self.count < 2 or not math.isfinite(self._squares):
            return None
        return math.sqrt(max(0, self._squares) / (self.count - 1) / self.count)


class Tally:
    def __init__(self, design: Design) -> None:
        self.design = design
        self.names = list(design.study.bots)
        self._index = {name: index for index, name in enumerate(self.names)}
        self.ordering = Ordering(design.study, design.seats)
        self.blocks = 0
        self.totals = [0.0] * len(self.names)
        self.scores = [Scores() for _ in self.names]
        self.statuses: Counter[str] = Counter()
        self.failures: list[Json] = []
        self.actions: Counter[int] = Counter()
        self.rounds: Counter[int] = Counter()
        self.seatings: Counter[tuple[int, ...]] = Counter()
        self.winners: Counter[tuple[int, ...]] = Counter()
        """Games, by the bots that shared the win."""
        self.appearances: Counter[tuple[Json, ...]] = Counter()
        """By bot, seat and the value of each factor."""
        self.wins: defaultdict[tuple[Json, ...], float] = defaultdict(float)
        self.courses: Counter[tuple[str, ...]] = Counter()
        """The first blocks, by their games' hashes, to notice a game that ignores its deal."""
        self.rejections: dict[int, Rejections] = defaultdict(Rejections)

    @property
    def games(self) -> int:
        return self.blocks * self.design.games_per_block

    def add(self, games: Sequence[Json]) -> None:
        """Count one block. A game that did not complete is an appearance that nobody won."""
        wins = [0.0] * len(self.names)
        factors = [list(map(label, each)) for each in games[0]["assignment"]["factors"].values()]
        seats = range(self.design.seats)
        for game in games:
            bots = tuple(map(self._index.__getitem__, game["assignment"]["bots"]))
            cells = list(zip(bots, seats, *factors, strict=True))
            for cell in cells:
                self.appearances[cell] += 1
            winners = game["outcome"]["winners"] if game["outcome"] else ()
            for seat in winners:
                wins[bots[seat]] += 1 / len(winners)
                self.wins[cells[seat]] += 1 / len(winners)
            self.winners[tuple(map(bots.__getitem__, winners))] += 1
            self.seatings[bots] += 1
            self._count_course(game, bots)
            if game["outcome"]:
                for bot, score in zip(bots, game["outcome"]["scores"], strict=True):
                    self.scores[bot].add(score)
        if self.blocks < BLOCKS_COMPARED and all(game["trace_hash"] for game in games):
            self.courses[tuple(f"{game['trace_hash']} {game['state_hash']}" for game in games)] += 1
        self.blocks += 1
        self.totals = [total + won for total, won in zip(self.totals, wins, strict=True)]
        self.ordering.add(wins, complete=all(game["outcome"] for game in games))

    def _count_course(self, game: Json, bots: Sequence[int]) -> None:
        self.statuses[game["status"]] += 1
        if game["status"] != "complete" and len(self.failures) < FAILURES_LISTED:
            self.failures.append({key: game[key] for key in ("number", "status", "error")})
        if game["actions"] is not None:
            self.actions[game["actions"]] += 1
        if game["rounds"] is not None:
            self.rounds[game["rounds"]] += 1
        for bot, seat in zip(bots, game["rejections"] or (), strict=False):
            rejections = self.rejections[bot]
            rejections.turns += seat["turns"]
            if not (seat["reasons"] or seat["first_candidates"]):
                continue
            rejections.first_candidates += seat["first_candidates"]
            rejections.deepest = max(rejections.deepest, seat["deepest"])
            for reason, count in seat["reasons"].items():
                known = reason in rejections.reasons or len(rejections.reasons) < MAX_REASONS
                rejections.reasons[reason if known else "(other reasons)"] += count
