"""Timing two pieces of code side by side, and saying whether a target holds."""

import contextlib
import os
import tempfile
import time
import timeit
from collections.abc import Iterator
from typing import Any
from unittest import mock

ROUNDS = 9
SECONDS_A_ROUND = 0.03


def verdict(work: str, figure: str, target: str, met: bool) -> str:
    return f"{work:<58} {figure:<34} target {target:<10} {'met' if met else 'MISSED'}"


def best_times(*statements: str, names: dict[str, Any]) -> list[float]:
    """The least CPU seconds that each statement took. They take turns, so drift hits all alike."""
    timers = [timeit.Timer(text, timer=time.process_time, globals=names) for text in statements]
    loops = [_loops_for_a_round(timer) for timer in timers]
    rounds = [
        [timer.timeit(count) / count for timer, count in zip(timers, loops, strict=True)]
        for _ in range(ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def speed_ratio(work: str, ours: str, peer: str, *, at_least: float, names: dict[str, Any]) -> str:
    our_time, peer_time = best_times(ours, peer, names=names)
    ratio = peer_time / our_time
    figure = f"{ratio:.2f}x ({duration(our_time)} vs {duration(peer_time)})"
    return verdict(work, figure, f"{at_least:g}x", ratio >= at_least)


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def _loops_for_a_round(timer: timeit.Timer) -> int:
    loops = 1
    while timer.timeit(loops) < SECONDS_A_ROUND:
        loops *= 2
    return loops


@contextlib.contextmanager
def keeping_bytecode() -> Iterator[None]:
    """Programs leave compiled modules, as pip does, even where this shell is set to keep none."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ):
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        yield
