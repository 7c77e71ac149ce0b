"""The half of `rollbook replay` that takes a study.json."""

from __future__ import annotations

import json
from pathlib import Path


def run(path: Path, *, games: int | None, game: str | None, trust: bool, as_json: bool) -> int:
    """Play a study's games again, print how they compare, and return the exit status."""
    from rollbook.calibrate.replaying import replay_study
    from rollbook.display.study import print_replay

    replayed = replay_study(path, games=games, game=game, trust=trust)
    if as_json:
        print(json.dumps(replayed, indent=2))
    else:
        print_replay(replayed)
    return 0 if replayed["same"] and not replayed["failure"] else 1
