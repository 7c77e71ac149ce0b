"""A stream's dice and shuffles against the standard library's and NumPy's."""

import itertools
import random
from collections.abc import Iterator

import numpy as np

from bench.measure import best_times, duration, speed_ratio
from rollbook.streams import ALGORITHMS, IMPLEMENTATION, Stream, derive_substream_seed

MILLION = 1_000_000
BIT_GENERATORS = ("PCG64", "PCG64DXSM", "SFC64", "MT19937", "Philox")
CELLS = ("uint8", "uint16", "uint32", "int64")


def run() -> Iterator[str]:
    yield f"The streams run in {IMPLEMENTATION}."
    key = derive_substream_seed("bench", "streams", "dice")
    for algorithm in ALGORITHMS:
        names = {"stream": Stream(key, algorithm), "random": random, "deck": list(range(52))}
        yield speed_ratio(
            f"roll(6), {algorithm}, against random.randint",
            "stream.roll(6)",
            "random.randint(1, 6)",
            at_least=10,
            names=names,
        )
        yield speed_ratio(
            f"shuffle 52 cards, {algorithm}, against random.shuffle",
            "stream.shuffle(deck)",
            "random.shuffle(deck)",
            at_least=18,
            names=names,
        )
    yield _fill_against_numpy(Stream(key))
    for algorithm in ALGORITHMS:
        yield _costs_of_a_game(key, algorithm)


def _fill_against_numpy(stream: Stream) -> str:
    """NumPy gets its fastest generator and cell, and the stream fills cells of the same kind."""
    names = {name: np.random.Generator(getattr(np.random, name)(1)) for name in BIT_GENERATORS}
    statements = {
        (name, cell): f"{name}.integers(1, 7, {MILLION}, {cell!r})"
        for name, cell in itertools.product(BIT_GENERATORS, CELLS)
    }
    times = best_times(*statements.values(), names=names)
    _, (name, cell) = min(zip(times, statements, strict=True))
    return speed_ratio(
        f"fill a million d6, mt19937, against NumPy {name} {cell}",
        f"stream.fill(empty({MILLION}, {cell!r}), 6)",  # NumPy's time includes its array too
        statements[name, cell],
        at_least=2,
        names={**names, "stream": stream, "empty": np.empty},
    )


def _costs_of_a_game(key: bytes, algorithm: str) -> str:
    edge = 624 * 256 * 1000  # where a block ends under either algorithm, so the rewind crosses it
    far = Stream(key, algorithm, edge)
    far.word()
    start, rewind = best_times(
        "Stream(key, algorithm).roll(6)",
        f"far.seek({edge - 1}); far.word(); far.word()",
        names={"Stream": Stream, "key": key, "algorithm": algorithm, "far": far},
    )
    return (
        f"{algorithm}: a new stream and its first roll take {duration(start)}; "
        f"rewinding over a block's edge, {edge:,} words in, {duration(rewind)}"
    )
