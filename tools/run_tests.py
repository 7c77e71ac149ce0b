"""`./dev test`: every check, then every test. With arguments, pytest alone."""

import subprocess
import sys
from pathlib import Path

from tools.programs import PROGRAMS, install_missing

PYTHON = sys.executable
CHECKS = (
    [PYTHON, "-m", "ruff", "check", ".", "dev"],
    [PYTHON, "-m", "ruff", "format", "--check", ".", "dev"],
    [PYTHON, "-m", "mypy"],
    [PYTHON, "-m", "mypy", "--platform", "win32", "--cache-dir", ".mypy_cache/win32"],
    [str(Path(PYTHON).with_name("lint-imports"))],
    [PYTHON, "-m", "rollbook", "lint"],
)


def main(arguments: list[str]) -> int:
    had_compiler = PROGRAMS["cc"].find() is not None
    install_missing()
    if not had_compiler and PROGRAMS["cc"].find():  # the first install left the extension out
        subprocess.run([PYTHON, "-m", "pip", "install", "-q", "--no-deps", "-e", "."], check=True)
    if arguments:
        return subprocess.run([PYTHON, "-m", "pytest", *arguments]).returncode
    everything = [PYTHON, "-m", "pytest", "-q", "-rfEs", "-n", "auto", "--dist", "loadfile"]
    failed = [step for step in (*CHECKS, *_page_checks(), everything) if not _passes(step)]
    for step in failed:
        print(f"Failed: {_named(step)}", file=sys.stderr)
    return 1 if failed else 0


def _page_checks() -> list[list[str]]:
    npm = PROGRAMS["npm"].find()
    if npm is None:
        return []  # the browser tests need what it installs, so in CI they fail for it
    installed = Path("node_modules/.package-lock.json")
    fresh = (
        installed.exists()
        and installed.stat().st_mtime >= Path("package-lock.json").stat().st_mtime
    )
    install = [] if fresh else [[npm, "ci", "--no-audit", "--no-fund"]]
    return [*install, [npm, "run", "--silent", "check"]]


def _passes(step: list[str]) -> bool:
    print(f"\n$ {_named(step)}", flush=True)
    return subprocess.run(step).returncode == 0


def _named(step: list[str]) -> str:
    return " ".join(step[2:] if step[0] == PYTHON else [Path(step[0]).name, *step[1:]])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
