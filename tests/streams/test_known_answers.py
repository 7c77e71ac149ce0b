import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rollbook
from rollbook.streams import IMPLEMENTATION, derive_substream_seed
from tests.streams.kinds import each_algorithm, each_kind, stream_class
from tests.streams.known_answers import answers
from tests.support import ROOT, cases

CASES = cases("streams")


def test_keys_are_the_pinned_ones():
    for case in CASES["substreams"]:
        key = derive_substream_seed(case["root_seed"], case["game_id"], case["purpose"])
        assert key.hex() == case["key"]


@each_kind
@each_algorithm
def test_streams_give_the_pinned_values(kind, algorithm):
    for case in CASES["substreams"] + CASES["raw_keys"]:
        assert answers(stream_class(kind), case["key"], algorithm) == case[algorithm]


@each_kind
@each_algorithm
def test_forks_give_the_pinned_values_and_leave_the_parent(kind, algorithm):
    for case in CASES["forks"]:
        parent = stream_class(kind)(bytes.fromhex(case["key"]), algorithm, 5)
        child = parent.fork(case["label"])
        assert (child.key.hex(), child.algorithm) == (case["child_key"], algorithm)
        assert [child.word() for _ in range(4)] == case[algorithm]
        assert parent.cursor == 5


def supported_pythons():
    """One interpreter for each version from 3.11 that is on the PATH or under pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    found = {}
    for minor in range(11, 30):
        paths = [shutil.which(f"python3.{minor}"), *pyenv.glob(f"versions/3.{minor}.*/bin/python")]
        for path in filter(None, paths):
            # pyenv puts a shim on the PATH even for a version that it will refuse to run.
            if subprocess.run([path, "-S", "-c", ""], capture_output=True).returncode == 0:
                found[minor] = path
                break
    return {**found, sys.version_info.minor: sys.executable}


@pytest.mark.parametrize("pure", ["0", "1"])
def test_the_known_answers_hold_on_every_supported_python_here(pure):
    paths = os.pathsep.join([str(Path(rollbook.__file__).parent.parent), str(ROOT)])
    environment = {**os.environ, "PYTHONPATH": paths, "ROLLBOOK_PURE": pure}
    for minor, python in supported_pythons().items():
        run = subprocess.run(
            [python, "-S", "-B", "-m", "tests.streams.known_answers"],
            env=environment,
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, f"Python 3.{minor}: {run.stderr}"
        report = json.loads(run.stdout)
        assert (report["minor"], report["wrong"]) == (minor, [])
        if pure == "1":
            assert report["implementation"] == "Python"
        elif IMPLEMENTATION == "C":  # the one build loads everywhere
            assert report["implementation"] == "C"
