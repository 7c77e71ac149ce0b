"""Before a study: load the game, and see whether a few of its games repeat."""

from __future__ import annotations

import contextlib
import json
import statistics
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from rollbook.calibrate.design import Design
from rollbook.calibrate.records import TIMING, Description, differences
from rollbook.calibrate.settings import Study
from rollbook.calibrate.sources import hash_files
from rollbook.calibrate.workers.process import Worker
from rollbook.canonical import Json

GAMES = 4

OUTSIDE = (
    "something outside the seed: the clock, a time budget, threads, a memory address, or an "
    "unseeded generator such as Math.random or, in a Rollbook game, the random module"
)
HASH_ORDER = "the order of a set, or hash() of text, which changes with PYTHONHASHSEED"
LEFT_OVER = "state left over from an earlier game, such as a global, a cache or a reused deck"


@dataclass(frozen=True)
class Rehearsal:
    description: Description
    design: Design
    paths: dict[str, str]
    hashes: dict[str, str]
    """Of each source file, as it was when it was first seen."""
    libraries: dict[str, str]
    seconds_a_game: float
    check: dict[str, Json]


def rehearse(study: Study) -> Rehearsal:
    """Always on this machine: a cluster's workers share one hash seed, which hides set order."""
    with contextlib.ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(1))
        first, second = (stack.enter_context(Worker(study, hash_seed=seed)) for seed in (1, 2))
        description = first.describe()
        hashes = hash_files(first.find_sources()[0])
        design = Design(study, description.seats, description.factors)
        # One game from each of the first blocks, and from a different place in each.
        size = design.games_per_block
        numbers = sorted({(n * size + n % size) % design.games for n in range(GAMES)})
        backwards = threads.submit(_play, second, numbers[::-1])
        games = _play(first, numbers)
        paths, libraries = first.find_sources()  # a game may import more as it is played
        hashes = {name: hashes.get(name, now) for name, now in hash_files(paths).items()}
        fields = _differences(games, backwards.result()[::-1])
    check = {
        "games": len(numbers),
        "repeats": not fields,
        "fields": fields,
        "likely_causes": _causes(study, numbers, games) if fields else [],
    }
    seconds = statistics.median(game[TIMING] for game in games)  # the first may be a slow one
    return Rehearsal(description, design, paths, hashes, libraries, seconds, check)


def _play(worker: Worker, numbers: Sequence[int]) -> list[Json]:
    return [json.loads(record.text) for record in worker.play(numbers)]


def _differences(games: Sequence[Json], others: Sequence[Json]) -> list[str]:
    pairs = zip(games, others, strict=True)
    return sorted({name for one, other in pairs for name in differences(one, other)})


def _causes(study: Study, numbers: Sequence[int], games: Sequence[Json]) -> list[str]:
    """The two runs differed in process, hash seed and order. Change one at a time."""

    def differs(hash_seed: int, step: int) -> bool:
        with Worker(study, hash_seed=hash_seed) as worker:
            return bool(_differences(games, _play(worker, numbers[::step])[::step]))

    if differs(1, 1):
        return [OUTSIDE]
    trials = {HASH_ORDER: differs(2, 1), LEFT_OVER: differs(1, -1)}
    return [cause for cause, found in trials.items() if found] or [OUTSIDE, *trials]
