"""`python -m tools.dieharder [SUBJECT...]`: pipe the streams' words into dieharder.

Each test reads its subject from the first word, so a run gives the same p-values every time.
"""

import contextlib
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np

from rollbook.streams import ALGORITHMS, Stream, derive_substream_seed

SUBJECTS = [*ALGORITHMS, *(f"{algorithm}-interleaved" for algorithm in ALGORITHMS)]
WORDS_A_WRITE = 2**18

# Every test that `dieharder -l` rates Good, at its default strength. Those that take a tuple size
# or a lag get the smallest few: the rest are most of the hour that `dieharder -a` takes.
TESTS = [
    *(f"-d {test}" for test in (0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 13, 15, 16, 17, 100, 101, 102)),
    *(f"-d 200 -n {size}" for size in (1, 2, 3, 4)),
    *(f"-d {test} -n {size}" for test in (201, 202) for size in (2, 3, 4)),
    *(f"-d 203 -n {lag}" for lag in (0, 1, 2)),
    *(f"-d {test}" for test in (204, 205, 206, 207, 208, 209)),
]


def words_of(subject: str) -> Iterator[bytes]:
    """One stream; or 32 consecutive seeds by 32 like purposes, a word from each in turn."""
    algorithm, _, interleaved = subject.partition("-")
    numbers = range(32 if interleaved else 1)
    keys = [derive_substream_seed(seed, "game", f"die/{n}") for seed in numbers for n in numbers]
    streams = [Stream(key, algorithm) for key in keys]
    rows = np.empty((len(streams), WORDS_A_WRITE // len(streams)), np.uint32)
    while True:
        for stream, row in zip(streams, rows, strict=True):
            stream.fill(row, 2**32 - 1)  # this die's face is the word itself; only 0 is rejected
        yield rows.T.tobytes()


def results(words: Iterator[bytes], test: str) -> list[str]:
    """The lines of one test that end in PASSED, WEAK or FAILED."""
    command = ["dieharder", "-g", "200", *test.split()]
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        with contextlib.suppress(BrokenPipeError):  # how dieharder says that it has read enough
            for chunk in words:
                process.stdin.write(chunk)
        lines = [line.strip() for line in process.stdout.read().decode().splitlines()]
    found = [line for line in lines if line.endswith(("PASSED", "WEAK", "FAILED"))]
    if not found:
        sys.exit(f"`{' '.join(command)}` gave no result:\n" + "\n".join(lines))
    return found


def main(subjects: list[str]) -> int:
    if unknown := [subject for subject in subjects if subject not in SUBJECTS]:
        sys.exit(f"There is no subject {unknown[0]!r}; choose from {', '.join(SUBJECTS)}.")
    if not shutil.which("dieharder"):
        sys.exit("Install dieharder first; on Debian, `apt-get install dieharder`.")
    failures = 0
    for subject in subjects or SUBJECTS:
        verdicts = Counter()
        for test in TESTS:
            for line in results(words_of(subject), test):
                print(f"{subject:<21} {line}", flush=True)
                verdicts[line.rpartition("|")[2].strip()] += 1
        tally = ", ".join(f"{verdicts[name]} {name}" for name in ("PASSED", "WEAK", "FAILED"))
        print(f"{subject}: {tally}", flush=True)
        failures += verdicts["FAILED"]
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
