import json
import re
import shlex
import sys

import pytest

from tests.support import ROOT, rollbook

LEAK = "import random\nx = random.random()\n"


def test_a_finding_has_a_place_a_code_and_a_replacement(tmp_path):
    (tmp_path / "a.py").write_text(LEAK, encoding="utf-8")
    run = rollbook("lint", "a.py", cwd=tmp_path)
    assert run.returncode == 1
    assert re.fullmatch(r"a\.py:2:5: RB101 random\.random .*RandomnessService.*\n", run.stdout)
    assert run.stderr == "1 finding.\n"


def test_json_and_annotations_hold_the_same_finding(tmp_path):
    (tmp_path / "a,100%.py").write_text(LEAK, encoding="utf-8")
    (found,) = json.loads(rollbook("lint", "--format", "json", cwd=tmp_path).stdout)
    message = found.pop("message")
    assert found == {"path": "a,100%.py", "line": 2, "column": 5, "code": "RB101"}
    annotation = rollbook("lint", "--format", "github", cwd=tmp_path).stdout
    assert annotation == f"::error file=a%2C100%25.py,line=2,col=5,title=RB101::RB101 {message}\n"


def test_clean_code_passes(tmp_path):
    (tmp_path / "a.py").write_text("x = 4\n", encoding="utf-8")
    run = rollbook("lint", "--json", cwd=tmp_path)
    assert (run.returncode, json.loads(run.stdout)) == (0, [])


def test_bad_input_has_status_2(tmp_path):
    (tmp_path / "a.py").write_text("x = 1\ndef\n", encoding="utf-8")
    broken, missing = (rollbook("lint", name, cwd=tmp_path) for name in ("a.py", "b.py"))
    assert (broken.returncode, missing.returncode) == (2, 2)
    assert broken.stdout.startswith("a.py:2:4: RB001 this file was not checked")
    assert missing.stderr == "rollbook: there is no file or folder b.py\n"


@pytest.mark.skipif(sys.platform == "win32", reason="no such name is allowed there")
def test_a_file_name_cannot_command_the_terminal(tmp_path):
    (tmp_path / "a\x1b[2J\n::b.py").write_text(LEAK, encoding="utf-8")
    assert rollbook("lint", cwd=tmp_path).stdout.startswith(r"a\x1b[2J\n::b.py:2:5")


def test_the_pre_commit_hook_checks_gameplay_files_only(tmp_path):
    hooks = (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8")
    _, *arguments = shlex.split(re.search(r"entry: (.*)", hooks)[1])
    files = {
        "pyproject.toml": '[tool.rollbook.lint]\ngameplay = ["a.py"]',
        "a.py": LEAK,
        "b.py": LEAK,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    run = rollbook(*arguments, "a.py", "b.py", cwd=tmp_path)
    assert (run.returncode, re.findall(r"^\S+", run.stdout, re.M)) == (1, ["a.py:2:5:"])
