import json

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


def test_an_unknown_game_has_status_2():
    run = rollbook("check", "chess")
    assert run.returncode == 2
    assert "there is no game called 'chess'" in run.stderr


def test_a_playthrough_is_printed_as_it_is_committed():
    committed = (ROOT / "tests" / "playthroughs" / "kuhn.txt").read_text(encoding="utf-8")
    assert rollbook("check", "kuhn", "--playthrough").stdout == committed
