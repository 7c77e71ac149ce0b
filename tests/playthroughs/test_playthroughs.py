from dataclasses import dataclass

import pytest

from rollbook.checks import playthrough
from rollbook.games.pig import Pig
from tests.playthroughs.games import GAMES, file_of, text_of


@pytest.mark.parametrize("name", GAMES)
def test_a_built_in_game_plays_as_committed(name):
    assert text_of(name) == file_of(name).read_text(encoding="utf-8"), (
        "if the rules were meant to change, raise the game's version and run "
        "`python -m tests.playthroughs`"
    )


@dataclass(frozen=True)
class LateChange(Pig):
    """Differs only long after the actions that are written out, and not in the final state."""

    def outcome(self, table, seat, action):
        return 0 if 70 < max(table.scores) < 100 else table.die


def test_a_change_late_in_a_game_shows():
    usual, changed = (playthrough(game).splitlines() for game in (Pig, LateChange))
    assert usual[:40] == changed[:40]
    assert usual != changed
