"""The public or the private side of a match: its own secret, streams, counters and entries."""

from __future__ import annotations

from collections.abc import Iterator

from rollbook.engine.chain import Step
from rollbook.engine.records import Entry
from rollbook.service import RandomnessService


class Side:
    __slots__ = ("after", "checkpoints", "count", "rng", "service", "steps")

    def __init__(self, service: RandomnessService, game_id: str) -> None:
        self.service = service
        self.rng = service.game(game_id)
        self.count = 0
        # Plain tuples cost a fraction of an Entry or a hashed line, which are made on demand.
        self.steps: list[Step] = []
        self.checkpoints: dict[int, str] = {}
        self.after: dict[int, int] = {}

    @property
    def is_whole(self) -> bool:
        return len(self.steps) == self.count

    def entries(self) -> Iterator[Entry]:
        first = self.count - len(self.steps) + 1
        for number, step in enumerate(self.steps, first):
            yield Entry(number, *step, self.checkpoints.get(number), self.after.get(number))

    def forget(self) -> None:
        self.steps, self.checkpoints, self.after = [], {}, {}
