"""Playing the games of a finished study again."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import json
import shlex
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from rollbook.calibrate import sources
from rollbook.calibrate.errors import StudyError
from rollbook.calibrate.records import Record, differences
from rollbook.calibrate.saved import read_study
from rollbook.calibrate.settings import Study
from rollbook.calibrate.workers.executors import LocalPool, usable_cores
from rollbook.calibrate.workers.process import Worker
from rollbook.canonical import Json
from rollbook.errors import shown

DIFFERENCES_LISTED = 20
_FIRST_GAMES = 4
_MOST_IN_A_BATCH = 500


def replay_study(
    path: Path, *, games: int | None = None, game: str | None = None, trust: bool = False
) -> dict[str, Json]:
    """Whether the first `games` come out the same; and apart from that, whether the sources do."""
    saved = read_study(path)
    study = _allowed(saved.study, game, trust)
    wanted = saved.games[:games]
    numbers = [each["number"] for each in wanted]
    with Worker(study) as worker:
        first = worker.play(numbers[:_FIRST_GAMES])  # a game may import more as it is played
        hashes = sources.hash_files(worker.find_sources()[0])
    replayed = itertools.chain(first, _play(study, numbers[_FIRST_GAMES:]))
    different, listed, failed, failure = 0, [], 0, None
    for before, record in zip(wanted, replayed, strict=True):
        now = json.loads(record.text)
        failed += record.failed
        if fields := differences(before, now):
            different += 1
            if different <= DIFFERENCES_LISTED:
                values = {key: {"saved": before.get(key), "now": now.get(key)} for key in fields}
                listed.append({"number": now["number"], "fields": values})
        if len(saved.games) == 1 and record.failed:  # the file is one failure's log
            failure = {key: now[key] for key in ("status", "error")} | {"traceback": record.details}
    changed = sources.changed(saved.hashes, hashes)
    return {
        "games": len(wanted),
        "games_in_file": len(saved.games),
        "same": not different,
        "different_games": different,
        "differences": listed,
        "incomplete_games": failed,
        "failure": failure,
        "same_sources": not changed,
        "changed_sources": changed,
    }


def _allowed(study: Study, game: str | None, trust: bool) -> Study:
    """The file is data, so it gets to run only what is installed, unless the user says more."""
    named = [each["bot"] for each in study.bots.values()] + [study.mode["name"]]
    if game is not None:
        study = dataclasses.replace(study, game=game, command=None)
    else:
        named.insert(0, study.game or "")
    if trust:
        return study
    code = [shlex.join(study.command)] if study.command else [n for n in named if ":" in n]
    if code:
        raise StudyError(
            f"this study would run {', '.join(shown(each, 200) for each in dict.fromkeys(code))} "
            f"from the folder {shown(study.folder)}; if you trust that, add --trust"
        )
    # Nor may it choose the folder that modules are imported from, or files to be read.
    patterns = [each for each in study.sources if ".." not in each and study.folder == "."]
    return dataclasses.replace(study, folder=".", sources=patterns)


def _play(study: Study, numbers: Sequence[int]) -> Iterator[Record]:
    jobs = usable_cores()
    size = max(1, min(_MOST_IN_A_BATCH, len(numbers) // (4 * jobs)))
    with contextlib.closing(LocalPool(study, (), jobs)) as pool:
        batches = deque(pool.submit(numbers[at : at + size]) for at in range(0, len(numbers), size))
        while batches:
            yield from batches.popleft().result().records
