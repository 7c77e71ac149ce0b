"""Playing a Python function that was not written for Rollbook."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from rollbook.calibrate.design import Block
from rollbook.calibrate.errors import StudyError
from rollbook.calibrate.outcome import Outcome
from rollbook.calibrate.records import Ended
from rollbook.calibrate.settings import Study
from rollbook.calibrate.workers.foreign import describe, ended_from, seating_of
from rollbook.calibrate.workers.sandbox import sandbox


class FunctionHost:
    """`play(seating, seed, **options)`, inside the sandbox."""

    def __init__(self, study: Study, play: Callable[..., Any]) -> None:
        self._study, self._play = study, play
        self.description = describe(study, str(study.game))
        try:
            inspect.signature(play).bind([], 0, **study.options)
        except TypeError as error:
            raise StudyError(
                f"{study.game} cannot be called as play(seating, seed, **options): {error}"
            ) from None

    def play(self, block: Block, bots: Sequence[int]) -> Ended:
        seating, options = copy.deepcopy(
            (seating_of(self._study, block, bots), self._study.options)
        )
        with sandbox(block.seed):
            outcome = self._play(seating, block.seed, **options)
        if not isinstance(outcome, Outcome):
            outcome = Outcome(scores=outcome)
        return ended_from(outcome, len(bots), self._study.max_actions)

    def close(self) -> None:
        pass
