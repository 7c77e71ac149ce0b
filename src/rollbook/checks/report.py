"""What `check` found."""

from __future__ import annotations

import dataclasses
import traceback
from dataclasses import dataclass
from pathlib import Path

from rollbook.canonical import Json
from rollbook.errors import RollbookError
from rollbook.printable import printable

CHECKS = {
    "runs": "the game runs: no crash, no deadlock, and every state can be saved",
    "guard": "the rules use no outside randomness and no clock",
    "mutation": "apply and view mutate nothing",
    "rollback": "rolling back and playing again agrees",
    "rejection": "a rejected action leaves no mark",
    "privacy": "a private action changes nobody else's view",
    "invariants": "the invariants hold",
    "seeds": "no view holds a seed",
    "sharing": "no view shares anything mutable with the state",
    "imagine": "an imagined state gives the same view",
    "replay": "the games replay in fresh processes",
}
_WHY_UNTRIED = {
    "rejection": "no action was rejected",
    "privacy": "no action was private",
    "invariants": "the game has no check()",
    "imagine": "the game has no imagine()",
}


@dataclass(frozen=True)
class Fault:
    check: str
    """A key of `CHECKS`."""
    seed: str
    """The match's seed."""
    action: int
    """Counted from 1, public and private together. 0 is the setup."""
    move: str
    """The seat and its action, in words."""
    field: str | None
    message: str

    def __str__(self) -> str:
        when = f"action {self.action} ({self.move})" if self.action else "setup"
        return printable(f"seed {self.seed}, {when}: {self.message}")


@dataclass(frozen=True)
class Report:
    game: str
    games: int
    finished: int
    """The games that ended by their own rules, and not at the cap on actions."""
    actions: int
    tried: dict[str, int]
    """How many times each check was made."""
    fault: Fault | None
    """The first that was found. Checking stops there."""

    def to_json(self) -> Json:
        return {"passed": self.fault is None, **dataclasses.asdict(self)}

    def __str__(self) -> str:
        name = printable(self.game)
        if self.fault:
            return f"{name} FAILED the check that {CHECKS[self.fault.check]}.\n{self.fault}"
        lines = [
            f"  ok       {claim} ({self.tried[check]:,})"
            if self.tried.get(check)
            else f"  untried  {claim}: {_WHY_UNTRIED.get(check, 'no action was played')}"
            for check, claim in CHECKS.items()
        ]
        games = f"{self.games:,} game{'s' * (self.games != 1)} ({self.finished:,} to the end)"
        return "\n".join([f"{name} passed, in {games} and {self.actions:,} actions.", *lines])


class CheckError(RollbookError, AssertionError):
    """A game failed `check`. `report.fault` says how."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report


class Broken(Exception):
    """A fault, before it is known in which game and at which action."""

    def __init__(self, check: str, message: str, field: str | None = None) -> None:
        self.check, self.message, self.field = check, message, field


def described(error: BaseException) -> str:
    """An error, with the innermost line that is the game's own."""
    package = Path(__file__).parent.parent
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        frame
        for frame in frames
        if not Path(frame.filename).is_relative_to(package)
        or Path(frame.filename).is_relative_to(package / "games")
    ]
    place = f" at {own[-1].filename}:{own[-1].lineno}" if own else ""
    return f"{type(error).__name__}{place}: {error}"
