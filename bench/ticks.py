"""Tick games: how fast a log replays, how small it is, and how a late crash shrinks."""

import gzip
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from bench.measure import best_times, duration, verdict
from rollbook import Match, replay
from rollbook.bots import bot_stream
from rollbook.engine.shrink import shrink
from rollbook.games.star_catch import StarCatch
from rollbook.games.touch_me_when import TouchMeWhen
from tests.play.planted import LateTurn, chase_stars, played, save_crash


def run() -> Iterator[str]:
    steady = played(StarCatch(seconds=600), chase_stars)
    frantic = played(StarCatch(seconds=600), _mashing("left", "right"))
    tapped = played(TouchMeWhen(pairs=599), _mashing("space"))
    for name, match in (("Star Catch", steady), ("Touch-me-When", tapped)):
        (seconds,) = best_times("replay(log)", names={"replay": replay, "log": _log(match)})
        work = f"replay ten minutes of {name}, against play"
        yield verdict(work, f"{600 / seconds:,.0f}x ({duration(seconds)})", "500x", seconds <= 1.2)

    idle = _compressed(played(StarCatch(seconds=600), _mashing()))
    for name, match in (("a good player", steady), ("10 inputs a second", frantic)):
        size, inputs = _compressed(match), _inputs(match)
        figure = f"{size / 1000:.1f} KB, {(size - idle) / inputs:.1f} B an input"
        yield verdict(f"ten minutes of Star Catch in gzip, {name}", figure, "20 KB", size < 20_000)
    yield f"ten idle minutes take {idle / 1000:.1f} KB"

    with tempfile.TemporaryDirectory() as folder:
        match = Match(LateTurn(), seed="1")
        log = save_crash(Path(folder) / "crash.jsonl", match, chase_stars(match))
        started = time.process_time()
        steps = shrink(log, LateTurn).steps
        seconds = time.process_time() - started
    left = sum(step.times for step in steps if step.action not in ("start", "tick"))
    figure = f"{_inputs(match) + 1} to {left} in {duration(seconds)}"
    yield verdict("inputs left of a crash 50 seconds into a run", figure, "5", left <= 5)


def _mashing(*keys: str):
    """A player who presses or releases a key every six ticks, on average."""

    def player(match: Match) -> Iterator[str]:
        whim, held = bot_stream(match, "masher"), set()
        yield "start"
        while not match.over:
            if keys and not whim.below(6):
                key = whim.choice(keys)
                held ^= {key}
                yield f"{'+' if key in held else '-'}{key}"
            yield "tick"

    return player


def _log(match: Match) -> bytes:
    return "".join(match.log_lines()).encode()


def _compressed(match: Match) -> int:
    return len(gzip.compress(_log(match)))


def _inputs(match: Match) -> int:
    return sum(entry.action not in ("start", "tick") for entry in match.entries())
