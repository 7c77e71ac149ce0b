"""Playing a study's batches on Dask.

A task hands its batch to a worker process of ours. Played in Dask's own process, a game would share
the sandbox with Dask's threads, which draw random numbers and make UUIDs too.
"""

from __future__ import annotations

import asyncio
import contextlib
import logging
import pickle
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from typing import Any

import distributed

from rollbook import clock
from rollbook.calibrate import sources
from rollbook.calibrate.errors import SourcesDifferError, StudyError
from rollbook.calibrate.settings import Study
from rollbook.calibrate.workers.executors import Batch, Crew
from rollbook.entropy import fresh_seed
from rollbook.errors import shown
from rollbook.phrases import listed

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 120
_ASK_EVERY_SECONDS = 2

_crews: dict[str, Crew | None] = {}
"""On a Dask worker: the crew of each study, or None once that is over."""


class Cluster:
    def __init__(self, study: Study, hashes: Mapping[str, str], address: str) -> None:
        self._study, self._hashes, self._address = study, dict(hashes), address
        self._token = fresh_seed()
        self._asked = self._last_staffed = clock.seconds()
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise StudyError(
                f"no Dask scheduler answers at {shown(address)} ({error}); "
                "give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786"
            ) from None
        try:
            self._threads = self._count_threads()
            self._check_every_worker()
        except BaseException:
            self._client.close()
            raise

    @property
    def workers(self) -> int:
        now = clock.seconds()
        if now - self._asked > _ASK_EVERY_SECONDS:
            self._asked, self._threads = now, self._count_threads()
        if self._threads:
            self._last_staffed = now
        elif now - self._last_staffed > WAIT_FOR_WORKERS_SECONDS:
            raise StudyError(
                f"the scheduler has had no worker for {WAIT_FOR_WORKERS_SECONDS} seconds; "
                f"start one with `dask worker {self._address}`"
            )
        return max(1, self._threads)

    def submit(self, numbers: Sequence[int]) -> Future[Batch]:
        handed: Future[Batch] = Future()

        def pass_on(task: Any) -> None:
            try:
                handed.set_result(pickle.loads(task.result()))
            except BaseException as error:
                handed.set_exception(error if isinstance(error, StudyError) else self._lost(error))

        try:
            task = self._client.submit(
                _play,
                self._token,
                _Parcel(self._study, self._hashes, numbers),
                key=f"rollbook-{self._token[:16]}-{numbers[0]}",
            )
        except Exception as error:
            raise self._lost(error) from None
        task.add_done_callback(pass_on)
        return handed

    def close(self) -> None:
        # A client that is closed while it looks for a lost scheduler logs a long traceback.
        logging.getLogger("distributed.client").addFilter(_not_a_cancellation)
        if self._client.status == "running":
            # A worker that is out of reach cleans up by itself.
            with contextlib.suppress(Exception):
                self._client.run(_dismiss, self._token, on_error="ignore", callback_timeout=10)
        self._client.close()

    def _count_threads(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception as error:
            raise self._lost(error) from None

    def _check_every_worker(self) -> None:
        """One that joins later is checked by its first task."""
        replies = self._client.run(_hashes_here, self._study, list(self._hashes), on_error="return")
        for address, reply in replies.items():
            if isinstance(reply, OSError):  # it is on its way out
                continue
            if isinstance(reply, BaseException):
                raise StudyError(
                    f"the worker {address} cannot run studies ({reply}); "
                    "install this version of Rollbook there"
                )
            _compare(self._hashes, reply, address)

    def _lost(self, error: BaseException) -> StudyError:
        return StudyError(
            f"the cluster at {self._address} failed ({type(error).__name__}: {error}); "
            "mend it and run the same command, which resumes from --out"
        )


class _Parcel:
    """Dask searches lists and dicts for tasks and keys, item by item. It leaves this closed."""

    def __init__(self, study: Study, hashes: dict[str, str], numbers: Sequence[int]) -> None:
        self.study, self.hashes, self.numbers = study, hashes, numbers


def _play(token: str, parcel: _Parcel) -> bytes:
    """The batch, pickled here because Dask would otherwise weigh and search every record."""
    address = distributed.get_worker().address
    names = list(parcel.hashes)
    if token not in _crews:
        _compare(parcel.hashes, _hashes_here(parcel.study, names), address)
    crew = _crews.setdefault(token, Crew(parcel.study, names))
    if crew is None:  # this task was still in the queue when the study stopped
        return pickle.dumps(None)
    batch = crew.play(parcel.numbers)
    _compare(parcel.hashes, batch.hashes, address)
    return pickle.dumps(batch)


def _hashes_here(study: Study, names: Sequence[str]) -> dict[str, str]:
    return sources.hash_files(sources.locate(names, study.folder))


def _compare(ours: Mapping[str, str], theirs: Mapping[str, str], address: str) -> None:
    if names := sources.changed(ours, theirs):
        raise SourcesDifferError(
            f"the worker {address} has the fingerprint {sources.fingerprint(theirs)[:12]}, and "
            f"this machine {sources.fingerprint(ours)[:12]}: they differ in {listed(names)}. "
            "Give every worker the same files, and run the same command"
        )


def _not_a_cancellation(record: logging.LogRecord) -> bool:
    return not (record.exc_info and record.exc_info[0] is asyncio.CancelledError)


def _dismiss(token: str) -> None:
    crew, _crews[token] = _crews.get(token), None
    if crew is not None:
        crew.close()
