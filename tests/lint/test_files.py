import gc
import sys

import pytest

from rollbook import chance
from rollbook.errors import RollbookError
from rollbook.lint import catalog, lint_paths, lint_source

LEAK = "import random\nrandom.random()\n"
CLOCK = "import time\nnow = time.time()\n"


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if type(content) is bytes else content.encode())

    return write


def places(*paths, **options):
    return [f"{one.path}:{one.line} {one.code}" for one in lint_paths(*paths, **options)]


def codes(source):
    return [one.code for one in lint_source(source)]


ACCENTED = 'import random\nété = "é"; x = random.random()\n'


@pytest.mark.parametrize(
    "content",
    [
        f"#\n{ACCENTED}".encode(),
        f"#\n{ACCENTED}".encode("utf-8-sig"),
        f"#\n{ACCENTED}".replace("\n", "\r\n").encode("utf-8-sig"),
        f"#\n{ACCENTED}".replace("\n", "\r").encode(),
        f"#\n{ACCENTED}".rstrip().encode(),
        f"# coding: latin-1\n{ACCENTED}".encode("latin-1"),
        f"# -*- coding: cp1252 -*-\n{ACCENTED}".encode("cp1252"),
        f"#\x0c\u2028\n{ACCENTED}".encode(),
    ],
)
def test_a_file_gives_the_same_place_however_it_was_saved(project, content):
    project({"a.py": content})
    assert [(one.line, one.column, one.code) for one in lint_paths("a.py")] == [(3, 16, "RB101")]


@pytest.mark.parametrize(
    "content",
    [
        b"def broken(:\n",
        b"x = 1\0\n",
        LEAK.encode("utf-16"),
        ACCENTED.encode("latin-1"),
        b"# coding: klingon\n",
        b"# coding: hex\n",
        b"(" * 500 + b")" * 500,
        b"x = " + b"-" * 100_000 + b"1",
        b"x = 1" + b" + 1" * 100_000,
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_parsed_is_an_error_and_the_rest_are_checked(project, content):
    project({"a.py": content, "b.py": LEAK})
    assert places() == ["a.py:1 RB001", "b.py:2 RB101"]


@pytest.mark.parametrize(
    "source",
    [
        "def f(): return os.urandom(1)" + " + b''" * 2_000,
        "def f(): return os.urandom(1)" + ".strip()" * 1_000,
        "def f(x):\n if x: pass\n" + " elif x: y = os\n" * 900 + " else: os.urandom(1)",
        "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(2_000))
        + "def f2000(): return os\nf0().urandom(1)",
        "a = os\n" + "a = a\n" * 2_000 + "a.urandom(1)",
        "a = os\nwhile a: a = [a, a.sys]\nos.urandom(1)",
        "class A(B): pass\nclass B(A): pass\ndef f(): A = B; return B.x, os.urandom(1)",
        "a = 'urandom'\nwhile a: getattr(os, a); a = a + a",
        "for a in ('', 'urandom'): getattr(os, a" + " + a" * 60 + ")",
        "def f(a, b):\n while a:\n" + "  if a: b = os\n  b.sep\n" * 2_000 + " b.urandom(1)",
    ],
    ids=range(10),
)
def test_deep_long_and_circular_code_is_read_to_the_end(source):
    limit = sys.getrecursionlimit()
    assert codes(f"import os\n{source}\n") == ["RB102"]
    assert sys.getrecursionlimit() == limit and gc.isenabled()


def test_nothing_is_run(project, tmp_path):
    project({"a.py": "import b\nb.x\n", "b.py": "open('ran', 'w')\nx = 1\n"})
    assert places() == []
    assert not (tmp_path / "ran").exists()


def test_a_re_export_is_followed_out_of_the_files_given(project):
    project(
        {
            "game/__init__.py": "from .compat import *\nfrom .circle import *\n",
            "game/compat.py": "import numpy as np\nfrom random import choice as pick\n",
            "game/circle.py": "from . import *\n",
            "game/data/suits.py": "SUITS = {'a', 'b'}\n",
            "game/stars.py": "from rollbook.chance import rnd\ndef star(s): return rnd(s, 6)\n",
            "game/rules.py": (
                "import game.stars\nfrom game import pick\nfrom . import compat, missing\n"
                "from .data.suits import SUITS\n"
                "pick(deck)\ncompat.np.random.rand()\nDECK = list(SUITS)\n"
                "def f(seed): return game.stars.star(seed)[1]\n"
            ),
        }
    )
    lines = ["5 RB101", "6 RB103", "7 RB203", "8 RB302"]
    assert places("game/rules.py") == [f"game/rules.py:{line}" for line in lines]


def test_the_catalog_names_what_rollbook_chance_offers():
    names = {name.rpartition(".")[2] for name in catalog.SEED_SPENDERS}
    assert names - {"step"} == {name for name in chance.__all__ if name.startswith("rnd")}
    assert hasattr(chance.Generator, "step")


CONFIGURED = {
    "pyproject.toml": '[tool.rollbook.lint]\ngameplay = ["game"]\ndoors = ["game/door.py"]\n',
    "game/rules.py": LEAK,
    "game/door.py": LEAK + CLOCK,
    "tools/plot.py": LEAK,
}


def test_the_configuration_names_the_trees_and_the_doors(project, monkeypatch):
    project(CONFIGURED)
    assert places() == places(".") == places("game", "game/rules.py") == ["game/rules.py:2 RB101"]
    monkeypatch.chdir("game")
    assert places() == ["rules.py:2 RB101"]


def test_a_path_that_is_asked_for_is_checked_unless_only_gameplay_is_wanted(project):
    project(CONFIGURED)
    assert places("tools") == places("tools/plot.py") == ["tools/plot.py:2 RB101"]
    assert places("tools/plot.py", "game/door.py", gameplay_only=True) == []


def test_a_door_can_be_open_to_some_rules_only(project):
    table = '\ufeff[tool.rollbook.lint.doors]\r\n"game\\\\d*.py" = ["RB201"]\r\n'
    project({"pyproject.toml": table, "game/door.py": LEAK + CLOCK})
    assert places() == ["game/door.py:2 RB101"]


def test_a_door_does_not_excuse_a_file_that_cannot_be_parsed(project):
    project({**CONFIGURED, "game/rules.py": "", "game/door.py": "def"})
    assert places() == ["game/door.py:1 RB001"]


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ('gameplay = ["gone"]', "nothing is at 'gone'"),
        ('doors = ["gone.py"]', "nothing is at 'gone.py'"),
        ('gameplay = "a.py"', "gameplay must be a list of strings"),
        ('paths = ["a.py"]', "no setting 'paths'; the settings are gameplay and doors"),
        ('doors = {"a.py" = ["RB999"]}', "'RB999' is not a rule"),
        ("gameplay = [", "is not valid TOML"),
    ],
)
def test_a_wrong_configuration_is_refused(project, table, complaint):
    project({"pyproject.toml": f"[tool.rollbook.lint]\n{table}\n", "a.py": ""})
    with pytest.raises(RollbookError, match=complaint):
        lint_paths()


@pytest.mark.parametrize(
    ("path", "complaint"),
    [
        ("gone.py", "no file or folder"),
        ("art", "no Python files"),
        ("a.ipynb", "not Python source"),
    ],
)
def test_checking_nothing_is_not_a_pass(project, path, complaint):
    project({"art/a.svg": "", "a.ipynb": "{}"})
    with pytest.raises(RollbookError, match=complaint):
        lint_paths(path)


def test_environments_and_hidden_folders_are_passed_over(project):
    project({"a.py": "", "env/pyvenv.cfg": "", "env/b.py": LEAK, ".tox/c.py": LEAK})
    assert places() == []


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")
def test_linked_folders_are_checked_once(project, tmp_path):
    project({"game/a.py": "", "shared/b.py": LEAK})
    (tmp_path / "game/shared").symlink_to(tmp_path / "shared")
    (tmp_path / "shared/back").symlink_to(tmp_path / "game")
    assert places("game") == ["game/shared/b.py:2 RB101"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("x = time.time()  # rollbook: allow[RB201] paces frames", []),
        ("x = time.time()  # noqa: E501  #rollbook:allow[rb201]: paces frames", []),
        ("# rollbook: allow[RB201] paces frames\n# and so on\n\nx = time.time()", []),
        ("x = max(\n  time.time(),\n)  # rollbook: allow[RB201] paces frames", []),
        ("x = time.time() + id(x)  # rollbook: allow[RB201, RB202] for a label", []),
        ("x = time.time() + id(x)  # rollbook: allow[RB201] for a label", ["RB202"]),
        ("x = time.time()  # rollbook: allow[RB201]", ["RB201", "RB002"]),
        ("x = time.time()  # rollbook: allow[RB201] --  # noqa", ["RB201", "RB002"]),
        ("x = time.time()  # rollbook: allow everything", ["RB201", "RB002"]),
        ("x = time.time()  # rollbook: ignore[RB201] why not", ["RB201", "RB002"]),
        ("x = time.time()  # rollbook: allow[RB003] why not", ["RB201", "RB002"]),
        ("x = time.time()  # rollbook: allow[RB101] the wrong rule", ["RB201", "RB003"]),
        ("x = 1  # rollbook: allow[RB201] not here\ny = time.time()", ["RB003", "RB201"]),
        ("def f():  # rollbook: allow[RB201] not a body\n  return time.time()", ["RB003", "RB201"]),
        ("x = time.time(), '# rollbook: allow[RB201] only text'", ["RB201"]),
        ("x = 1\n# rollbook: allow[RB201] at the very end", ["RB003"]),
    ],
)
def test_an_exemption_needs_a_rule_a_reason_and_a_use(lines, expected):
    assert codes(f"import time\n{lines}") == expected
