"""Where batches of games are played. The local pool and a cluster look the same to a study."""

from __future__ import annotations

import os
import queue
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple, Protocol

from rollbook import clock
from rollbook.calibrate.records import Record
from rollbook.calibrate.settings import Study
from rollbook.calibrate.workers.process import Worker


class Batch(NamedTuple):
    numbers: Sequence[int]
    records: list[Record]
    seconds: float
    hashes: dict[str, str]
    """Of the sources, as the worker saw them afterwards."""


class Executor(Protocol):
    @property
    def workers(self) -> int:
        """How many games can be played at once, just now."""

    def submit(self, numbers: Sequence[int]) -> Future[Batch]: ...
    def close(self) -> None: ...


class Crew:
    """Workers for threads to borrow, so that no two games share a process at the same time."""

    def __init__(self, study: Study, source_names: Sequence[str]) -> None:
        self._study, self._source_names = study, source_names
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        self._all: list[Worker] = []
        self._closed = False

    def play(self, numbers: Sequence[int]) -> Batch:
        try:
            worker = self._idle.get_nowait()
        except queue.Empty:
            worker = Worker(self._study, self._source_names)
            self._all.append(worker)
        if self._closed:
            worker.close()
        try:
            worker.describe()  # starting up must not count towards the size of batches
            started = clock.seconds()
            records = worker.play(numbers)
            return Batch(numbers, records, clock.seconds() - started, worker.hashes())
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._closed = True
        for worker in self._all:
            worker.close()


class LocalPool:
    def __init__(self, study: Study, source_names: Sequence[str], jobs: int) -> None:
        self.workers = jobs
        self._crew = Crew(study, source_names)
        self._threads = ThreadPoolExecutor(jobs)

    def submit(self, numbers: Sequence[int]) -> Future[Batch]:
        return self._threads.submit(self._crew.play, numbers)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._crew.close()
        self._threads.shutdown()


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
