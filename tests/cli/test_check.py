import json
import shlex

from tests.support import ROOT, rollbook

OWN_GAME = """
from rollbook.games.kuhn import Kuhn

class Chatty(Kuhn):
    def view(self, deal, seat):
        print("debugging")
        return {"cards": deal.cards, "luck": __import__("random").random()}
"""


def test_a_pass_lists_what_was_tried_and_what_was_not():
    run = rollbook("check", "kuhn", "--games", 2)
    assert run.returncode == 0
    assert run.stdout.startswith("kuhn passed, in 2 games (2 to the end)")
    assert "ok       the games replay in fresh processes (10)" in run.stdout
    assert "untried  a private action changes nobody else's view" in run.stdout


def test_a_fault_in_your_own_game_has_status_1_and_clean_json(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_GAME, encoding="utf-8")
    run = rollbook("check", "mine:Chatty", "--json", cwd=tmp_path)
    report = json.loads(run.stdout)
    assert (run.returncode, report["passed"], report["fault"]["check"]) == (1, False, "guard")
    assert "mine.py:7 used the `random` module" in report["fault"]["message"]


def test_every_command_that_a_crash_prints_repeats_it(tmp_path):
    here = {"cwd": tmp_path, "env": {"PYTHONPATH": str(ROOT)}}
    game = "tests.checks.broken_games:CrashesRarely"
    run = rollbook("check", game, "--option", "goal=3", "--seats=3", "--mode=bag", **here)
    lines = run.stdout.splitlines()
    alone, replayed, shrunk = (
        rollbook(*shlex.split(line.partition(" rollbook ")[2]), **here)
        for line in lines
        if " rollbook " in line
    )
    assert (run.returncode, alone.stdout.splitlines()[:2]) == (1, lines[:2])
    assert "goal: 3" in replayed.stdout and "That happens again" in replayed.stdout
    assert "def test_race_does_not_raise_zero_division_error" in shrunk.stdout
    assert {path.name for path in tmp_path.iterdir()} == {"race-crash.jsonl", "race-crash-2.jsonl"}


def test_an_unknown_game_has_status_2():
    run = rollbook("check", "chess")
    assert run.returncode == 2
    assert "there is no game called 'chess'" in run.stderr


def test_a_playthrough_is_printed_as_it_is_committed():
    committed = (ROOT / "tests" / "playthroughs" / "kuhn.txt").read_text(encoding="utf-8")
    assert rollbook("check", "kuhn", "--playthrough").stdout == committed
