"""Studies of bots. `python -m bench.studies PART...` runs parts alone, and the slow ones too."""

import contextlib
import itertools
import json
import math
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
from scipy import stats

from bench.measure import keeping_bytecode, verdict
from rollbook.calibrate.design import Design
from rollbook.calibrate.settings import study_from
from tests.calibrate import simulation
from tests.calibrate.dask_cluster import dask_cluster
from tests.support import cases

STUDIES = 2_000
PIG = ("pig", "--bots", "hold-20,hold-25")
TIMED = """
import os, subprocess, sys
subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
print(sum(os.times()[2:4]))
"""
BARE = """
import sys
from rollbook import Match
from rollbook.bots import create_bot, play_out
from rollbook.games.pig import Pig
game = Pig()
orders = (("hold-20", "hold-25"), ("hold-25", "hold-20"))
tables = [[create_bot(name, game, seat) for seat, name in enumerate(order)] for order in orders]
for seed in map(int, sys.stdin):
    for bots in tables:
        match = Match(game, 2, seed)
        play_out(match, bots)
        match.result()
"""


def run():
    yield from pig()
    yield from coverage()


def pig():
    """Against the exact chances."""
    exact = cases("study")["pig"]
    for a, b in (("hold-20", "hold-25"), ("optimal", "hold-20"), ("optimal", "hold-25")):
        study = json.loads(_calibrate("pig", "--bots", f"{a},{b}", "--games", 20_000, "--json"))
        share, saving = study["bots"][a]["win_share"], study["comparisons"][0]["pairing_saving"]
        truth = exact[f"{a}_vs_{b}".replace("-", "")]["a_seat_averaged"]
        errors = abs(share - truth) / math.sqrt(share * (1 - share) / 20_000 / saving)
        figure = f"{share:.4f} vs {truth:.4f}: {errors:.1f} s.e."
        yield verdict(f"{a} against {b}, 20,000 games", figure, "4 s.e.", errors < 4)
        if a == "hold-20":
            yield verdict("  the saving from pairing", f"{saving:.2f}x", "2.5x", saving >= 2.5)


def coverage():
    rates = (0.01, 0.05, 0.1, 0.25, 0.5)
    for blocks, sway in itertools.product((6, 24, 250), (0, 0.5, 0.9)):
        hits = {rate: simulation.covered(STUDIES, blocks, rate, sway) for rate in rates}
        rate = min(hits, key=hits.get)
        met = stats.binomtest(hits[rate], STUDIES, 0.93, "less").pvalue > 0.05
        work = f"least coverage, {blocks} blocks of 4, deal decides {sway:.0%}"
        yield verdict(work, f"{hits[rate] / STUDIES:.1%} at a win rate of {rate:.0%}", "93%", met)


def orderings():
    tables = ((2, 2, 200), (4, 4, 24), (4, 4, 120), (3, 2, 120), (2, 4, 120))
    for (bots, seats, blocks), early in itertools.product(tables, (False, True)):
        wrong = simulation.falsely_ordered(STUDIES, bots, seats, blocks, stop_early=early)
        met = stats.binomtest(wrong, STUDIES, 0.05, "greater").pvalue > 0.05
        work = f"false orders, {bots} bots, {seats} seats, {blocks} blocks{', early' * early}"
        yield verdict(work, f"{wrong / STUDIES:.1%}", "5%", met)


def overhead():
    """CPU time of the whole command, with its reports, against a bare loop over the same games."""
    for games in (20_000, 100_000):
        design = Design(study_from({"game": "pig", "bots": PIG[-1], "games": games}), 2, {})
        seeds = "\n".join(str(design.block(index).seed) for index in range(design.blocks))
        # Side by side, so that whatever else the machine is doing slows both alike.
        with _bytecode(), tempfile.TemporaryDirectory() as out, ThreadPoolExecutor() as threads:
            command = _command(*PIG, "--games", games, "--jobs", 1, "--out", out)
            ours, bare = threads.map(_cpu, (command, [sys.executable, "-c", BARE]), ("", seeds))
        figure = f"+{ours / bare - 1:.0%} ({ours:.1f} s vs {bare:.1f} s)"
        yield verdict(
            f"the harness on {games:,} games of Pig", figure, "+33%", ours <= bare * 4 / 3
        )


def memory():
    with _bytecode():
        few, many = (_peak_megabytes(games) for games in (10_000, 100_000))
    figure = f"{many / few:.2f}x ({many:.0f} MB vs {few:.0f} MB)"
    yield verdict("peak memory, 100,000 games against 10,000", figure, "2x", many < 2 * few)


def scaling():
    """Wall time: run it on a quiet machine."""
    with _bytecode():
        games = _games_in_a_minute(jobs=1)
        one, two = (_wall(*PIG, "--games", games, "--jobs", jobs) for jobs in (1, 2))
    figure = f"{one / two:.2f}x ({two:.1f} s vs {one:.1f} s)"
    yield verdict(f"two workers against one, {games:,} games", figure, "1.7x", one >= 1.7 * two)


def dask():
    """Wall time: run it on a quiet machine."""
    with _bytecode(), tempfile.TemporaryDirectory() as folder:
        games = _games_in_a_minute(jobs=2)
        local = _wall(*PIG, "--games", games, "--jobs", 2)
        with dask_cluster(Path(folder)) as cluster:
            ours = _wall(*PIG, "--games", games, "--scheduler", cluster.address)
    figure = f"{ours / local - 1:+.0%} ({ours:.1f} s vs {local:.1f} s)"
    yield verdict(f"Dask against the pool, {games:,} games", figure, "+20%", ours <= 1.2 * local)


def _command(*arguments):
    return [sys.executable, "-m", "rollbook", "calibrate", *map(str, arguments)]


def _calibrate(*arguments):
    done = subprocess.run(_command(*arguments), capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode() + done.stdout.decode()[:2_000])
    return done.stdout


@contextlib.contextmanager
def _bytecode():
    with keeping_bytecode():
        _wall(*PIG, "--games", 4)
        yield


def _cpu(command, text):
    """The CPU seconds of a command and all the processes that it starts."""
    done = subprocess.run(
        [sys.executable, "-c", TIMED, *command], input=text.encode(), capture_output=True
    )
    if done.returncode:
        sys.exit(done.stderr.decode())
    return float(done.stdout)


def _wall(*arguments):
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        _calibrate(*arguments, "--out", out)
        return time.perf_counter() - started


def _games_in_a_minute(jobs):
    games = json.loads(_calibrate(*PIG, "--games", 4_000, "--jobs", jobs, "--json"))["games"]
    return int(round(60 * jobs * len(games) / sum(game["seconds"] for game in games), -3))


def _peak_megabytes(games):
    """Of the command and its two workers together."""
    peak = 0
    with tempfile.TemporaryDirectory() as out:
        command = _command(*PIG, "--games", games, "--jobs", 2, "--out", out)
        process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.05)
        if process.returncode:
            sys.exit(f"The study of {games:,} games ended with status {process.returncode}.")
    return peak / 1e6


PARTS = {
    part.__name__: part for part in (pig, coverage, orderings, overhead, memory, scaling, dask)
}

if __name__ == "__main__":
    if unknown := [name for name in sys.argv[1:] if name not in PARTS]:
        sys.exit(f"There is no part {unknown[0]!r}; choose from {', '.join(PARTS)}.")
    for name in sys.argv[1:] or PARTS:
        for line in PARTS[name]():
            print(line, flush=True)
