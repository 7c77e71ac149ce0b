"""What tests in every folder need: known answers, the command, and outside programs."""

import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest

from rollbook.cli import main
from tools.programs import PROGRAMS

ROOT = Path(__file__).resolve().parent.parent


def cases(name):
    return json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text(encoding="utf-8"))


def rollbook(*arguments, env=None, **options):
    """Run the command in a fresh process."""
    return subprocess.run(
        [sys.executable, "-m", "rollbook", *map(str, arguments)],
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        **options,
    )


def rollbook_here(*arguments):
    """Run the command in this process, which is quicker and can be patched."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch("sys.argv", ["rollbook", *map(str, arguments)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as left,
    ):
        main()
    return subprocess.CompletedProcess(arguments, left.value.code, out.getvalue(), err.getvalue())


def program(name):
    """The path of an outside program. Without it the test is skipped, which fails in CI."""
    path = PROGRAMS[name].find()
    if path is None:
        pytest.skip(f"install {' '.join(PROGRAMS[name].packages)} to run this test")
    return path
