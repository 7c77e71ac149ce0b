"""What a log holds: a header, the entries, and an ending."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from rollbook.canonical import Json, to_json
from rollbook.errors import RollbookError

FORMAT = "rollbook-log"
FORMAT_VERSION = 1

MAX_ACTIONS_A_LINE = 1_000
MAX_LINE_CHARACTERS = 64 * 2**20


@dataclass(frozen=True, kw_only=True)
class Header:
    """Everything but the actions that is needed to play a match again."""

    game: str
    rules_version: Json
    options: dict[str, Json]
    seats: int
    seating: list[int] | None = None
    """Which player sits in each seat, where a rematch has moved them."""
    seed: str | None = None
    commitment: str | None = None
    """The SHA-256 of the seed. A sealed log has it in the seed's place."""
    algorithm: str
    mode: dict[str, Json]
    checkpoint_every: int
    ticks: bool = False
    private: bool = False


class Entry(NamedTuple):
    """One accepted action."""

    number: int
    """Its place in its own log, from 1."""
    seat: int
    action: Json
    outcome: Json = None
    state_hash: str | None = None
    """Present at checkpoints."""
    after: int | None = None
    """For a private action, how many public ones came before it."""


@dataclass(frozen=True)
class Failure:
    """What went wrong at the end of a log, with the action that caused it, if one did."""

    error: str
    seat: int | None = None
    action: Json = None

    @classmethod
    def of(cls, error: BaseException, seat: int | None = None, action: Json = ...) -> Failure:
        """The record of an error. Replay repeats it only if it has the seat and its action.

        Both are left out where the action is not given, or cannot be logged.
        """
        text = f"{type(error).__name__}: {error}".encode(errors="backslashreplace").decode()
        try:
            return cls(text, seat, to_json(action))
        except RollbookError:
            return cls(text)


@dataclass(frozen=True, kw_only=True)
class Ending:
    """How the match stood when its log was written."""

    state_hash: str
    result: list[float] | None = None
    """The scores, if the game was over."""
    seed: str | None = None
    """A sealed log's seed, once the game is over."""
    failure: Failure | None = None
