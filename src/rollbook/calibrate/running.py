"""Running a study, from its settings to its files."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import importlib
import itertools
import json
import math
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import msgspec
import numpy
import scipy

import rollbook
from rollbook import clock
from rollbook.calibrate import sources
from rollbook.calibrate.errors import SourcesDifferError, StudyError
from rollbook.calibrate.failures import FOLDER, FailureLogs
from rollbook.calibrate.journal import PATTERN, Journal
from rollbook.calibrate.repeating import Rehearsal, rehearse
from rollbook.calibrate.results.findings import findings
from rollbook.calibrate.results.summary import results
from rollbook.calibrate.results.tally import Tally
from rollbook.calibrate.saved import saved_settings
from rollbook.calibrate.settings import Study
from rollbook.calibrate.study_file import study_lines
from rollbook.calibrate.workers.executors import Batch, Executor, LocalPool, usable_cores
from rollbook.canonical import Json, sha256_hex
from rollbook.files import write_whole
from rollbook.phrases import counted, listed

BATCH_SECONDS = 0.5
"""Twice the least that is worth sending to a cluster, since games vary."""
MAX_JOBS = 1_024


@dataclass(frozen=True)
class Finished:
    summary: dict[str, Json]
    """All of study.json but its games."""
    failures: Path | None
    """The folder with a log of each game that did not complete."""

    @property
    def sound(self) -> bool:
        """Every game completed and repeats, and the sources stood still."""
        return not self.summary["findings"]["problems"]


def run_study(
    study: Study,
    *,
    command: str,
    out: Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    copy_to: IO[str] | None = None,
    note: Callable[[str], None] = lambda text: None,
    progress: Callable[[int, int, dict[str, float]], None] = lambda games, planned, shares: None,
) -> Finished:
    """Play a study, or what is left of it. `out` gets its files, and `copy_to` study.json."""
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise StudyError(f"--jobs is {jobs}; give a number from 1 to {MAX_JOBS:,}")
    if jobs is not None and scheduler is not None:
        raise StudyError("a cluster decides its own number of workers; drop --jobs or --scheduler")
    started_at, started = clock.now_ms(), clock.seconds()
    with contextlib.ExitStack() as stack:
        rehearsal = rehearse(study)
        folder = out or stack.enter_context(_scratch_folder())
        folder.mkdir(parents=True, exist_ok=True)
        run = stack.enter_context(contextlib.closing(_Run(rehearsal, folder, note, progress)))
        later = ["scipy.special", *(["rollbook.calibrate.report.writing"] if out else [])]
        workers = run.play(jobs or usable_cores(), scheduler, later)
        summary = run.summary(command)
        summary["timings"] = {
            "started_ms": started_at,
            "seconds": round(clock.seconds() - started, 3),
            "executor": "dask" if scheduler else "local",
            "workers": workers,
            "resumed_blocks": run.resumed,
        }
        if out is not None:
            _write_files(out, summary, run.games())
        if copy_to is not None:
            copy_to.writelines(study_lines(summary, run.games()))
        run.failure_logs.keep(summary["design"]["games"])
        run.journal.discard()
    return Finished(summary, run.failure_logs.folder if summary["failures"] else None)


class _Run:
    def __init__(
        self,
        rehearsal: Rehearsal,
        folder: Path,
        note: Callable[[str], None],
        progress: Callable[[int, int, dict[str, float]], None],
    ) -> None:
        self._rehearsal, self._folder, self._progress = rehearsal, folder, progress
        self._design = design = rehearsal.design
        self._study = study = design.study
        self._hashes = rehearsal.hashes
        self._changed: set[str] = set()
        self._versions = _versions(rehearsal)
        identity = json.dumps([study.to_json(), self._hashes, self._versions])
        self.journal = Journal(folder, sha256_hex(identity))
        head = {**saved_settings(study), "sources": {"start": {"files": self._hashes}}}
        self.failure_logs = FailureLogs(self.journal.path, head)
        self._tally = Tally(design)
        self._seconds_a_block = rehearsal.seconds_a_game * design.games_per_block
        self.resumed = len(self.journal)
        if design.games != study.games:
            note(
                f"Rounded {counted(study.games, 'game')} up to {design.games:,}: "
                f"{counted(design.blocks, 'whole block')} of {design.games_per_block}."
            )
        if not rehearsal.check["repeats"]:
            note(f"The game does not repeat. Likely: {rehearsal.check['likely_causes'][0]}.")
        if self.resumed:
            note(f"Resuming: {self.resumed:,} of {design.blocks:,} blocks are already played.")
        for other in sorted(set(folder.glob(PATTERN)) - {self.journal.path}):
            note(f"Leaving {other} alone: its study has other settings or sources.")

    def play(self, jobs: int, scheduler: str | None, needed_later: list[str]) -> int:
        """Play until the study is over, and return how many workers there were.

        The modules `needed_later` are slow to import, so that is done while the first games run.
        """
        self._count()
        if self._over:
            return 0
        try:
            with contextlib.closing(self._executor(jobs, scheduler)) as executor:
                self._feed(executor, needed_later)
                return executor.workers
        except StudyError:
            # A file that was saved half-way through an edit may not even load.
            if names := sources.changed(self._hashes, sources.hash_files(self._rehearsal.paths)):
                raise SourcesDifferError(
                    f"the study is void: {listed(names)} changed while it ran; run it again"
                ) from None
            raise

    def summary(self, command: str) -> dict[str, Json]:
        design, tally = self._design, self._tally
        at_end = sources.hash_files(self._rehearsal.paths)
        changed = sorted({*self._changed, *sources.changed(self._hashes, at_end)})
        summary = {
            "command": command,
            **saved_settings(self._study),
            "game": dataclasses.asdict(self._rehearsal.description),
            "design": {
                "games": tally.games,
                "planned_games": design.games,
                "blocks": tally.blocks,
                "games_per_block": design.games_per_block,
                "blocks_per_replicate": design.blocks_per_replicate,
                "stopped_early": tally.blocks < design.blocks and tally.ordering.decided,
            },
            "void": bool(changed),
            "repeat_check": self._rehearsal.check,
            **results(tally, void=bool(changed)),
            "versions": self._versions,
            "sources": {
                "start": {"fingerprint": sources.fingerprint(self._hashes), "files": self._hashes},
                "end": {"fingerprint": sources.fingerprint(at_end), "files": at_end},
                "changed": changed,
            },
        }
        return {"findings": findings(summary), **summary}

    def games(self) -> Iterator[str]:
        blocks = itertools.islice(self.journal.blocks_from(0), self._tally.blocks)
        return itertools.chain.from_iterable(blocks)

    def close(self) -> None:
        self.journal.close()

    @property
    def _over(self) -> bool:
        tally = self._tally
        void = bool(self._changed and tally.blocks)
        return void or tally.blocks == self._design.blocks or tally.ordering.decided

    def _executor(self, jobs: int, scheduler: str | None) -> Executor:
        if scheduler is None:
            return LocalPool(self._study, list(self._hashes), jobs)
        from rollbook.calibrate.workers.cluster import Cluster

        return Cluster(self._study, self._hashes, scheduler)

    def _feed(self, executor: Executor, needed_later: list[str]) -> None:
        first, size = self._tally.blocks, self._design.games_per_block
        done = self.journal.numbers_from(first)
        missing = (block for block in range(first, self._design.blocks) if block not in done)
        running: set[Future[Batch]] = set()
        while not self._over:
            # Two for each worker, so that none waits while its last batch is counted.
            while len(running) < 2 * executor.workers:
                count = math.ceil(BATCH_SECONDS / max(self._seconds_a_block, 1e-4))
                blocks = list(itertools.islice(missing, count))
                if not blocks:
                    break
                running.add(executor.submit([b * size + g for b in blocks for g in range(size)]))
            if needed_later:
                importlib.import_module(needed_later.pop())
            finished, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            for future in finished:
                self._take(future.result())
            self._count()

    def _take(self, batch: Batch) -> None:
        size = self._design.games_per_block
        self._changed.update(sources.changed(self._hashes, batch.hashes))
        self._seconds_a_block = batch.seconds / len(batch.numbers) * size
        for number, record in zip(batch.numbers, batch.records, strict=True):
            if record.failed:
                self.failure_logs.add(number, record)
        self.journal.add(
            (batch.numbers[at] // size, [record.text for record in batch.records[at : at + size]])
            for at in range(0, len(batch.numbers), size)
        )

    def _count(self) -> None:
        tally = self._tally
        for games in self.journal.blocks_from(tally.blocks):
            if self._over:
                break
            tally.add(list(map(msgspec.json.decode, games)))
        appearances = max(1, tally.blocks * self._design.seats)
        shares = {
            name: won / appearances for name, won in zip(tally.names, tally.totals, strict=True)
        }
        self._progress(tally.games, self._design.games, shares)


def _versions(rehearsal: Rehearsal) -> dict[str, str]:
    return {
        "rollbook": rollbook.__version__,
        "python": platform.python_version(),
        "numpy": numpy.__version__,
        "scipy": scipy.__version__,
        **rehearsal.libraries,
    }


@contextlib.contextmanager
def _scratch_folder() -> Iterator[Path]:
    """For a study with no --out. It outlives the study only to hold the logs of failures."""
    folder = Path(tempfile.mkdtemp(prefix="rollbook-study-"))
    try:
        yield folder
    finally:
        if not (folder / FOLDER).exists():
            shutil.rmtree(folder, ignore_errors=True)


def _write_files(out: Path, summary: dict[str, Json], games: Iterator[str]) -> None:
    from rollbook.calibrate.report.writing import write_reports

    write_whole(out / "study.json", study_lines(summary, games))
    with (out / "study.json").open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    write_reports(out, summary, digest)
