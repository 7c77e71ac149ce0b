"""What is kept of one game."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import msgspec

from rollbook.calibrate.design import Block, Design
from rollbook.calibrate.errors import StudyError
from rollbook.canonical import Json, to_json
from rollbook.errors import shown

TIMING = "seconds"
"""The one field of a game that may differ when it is played again."""


class Ended(NamedTuple):
    """How a game ended, whatever kind of game it is."""

    status: str
    scores: Sequence[float] | None = None
    error: str | None = None
    actions: int | None = None
    rounds: int | None = None
    rejections: Sequence[Mapping[str, Json]] | None = None
    trace_hash: str | None = None
    state_hash: str | None = None
    log: str | None = None
    details: str | None = None
    """A traceback. It names paths on one machine, so it stays out of the record."""


class Record(NamedTuple):
    """One game, as a worker hands it back."""

    text: str
    """Its JSON, as study.json holds it."""
    failed: bool = False
    log: str | None = None
    details: str | None = None


@dataclass(frozen=True, kw_only=True)
class Description:
    """What a worker learns by loading a game."""

    name: str
    version: Json = None
    seats: int
    factors: dict[str, list[Json]]
    boundary_enforced: bool = False
    """Whether the harness, and not the game, decides what each bot sees."""
    invariants: str | None = None
    """What the game's `check` says that it checks, or None where the harness runs no check."""


class Host(Protocol):
    """Plays one kind of game."""

    description: Description

    def play(self, block: Block, bots: Sequence[int]) -> Ended: ...
    def close(self) -> None: ...


def record_of(design: Design, number: int, ended: Ended, seconds: float) -> Record:
    block, bots = design.game(number)
    names = list(design.study.bots)
    outcome = None
    if ended.scores is not None:
        best = max(ended.scores)
        winners = [seat for seat, score in enumerate(ended.scores) if score == best]
        outcome = {"scores": ended.scores, "winners": winners}
    text = _encode(
        {
            "number": number,
            "block": number // design.games_per_block,
            "replicate": block.replicate,
            "seed": block.seed,
            "assignment": {"bots": [names[bot] for bot in bots], "factors": block.factors},
            "status": ended.status,
            "error": ended.error,
            "outcome": outcome,
            "actions": ended.actions,
            "rounds": ended.rounds,
            "rejections": ended.rejections,
            "trace_hash": ended.trace_hash,
            "state_hash": ended.state_hash,
            TIMING: round(seconds, 6),
        }
    )
    return Record(text, ended.status != "complete", ended.log, ended.details)


def _encode(record: Json) -> str:
    """JSON in ASCII. The usual record takes the quick way, which a quick game would notice."""
    try:
        return msgspec.json.encode(record).decode("ascii")
    except (UnicodeError, TypeError):
        # A game's own messages may hold a lone surrogate, which is not text.
        whole = json.dumps(record, ensure_ascii=False).encode(errors="replace")
        return json.dumps(json.loads(whole), separators=(",", ":"))


def differences(one: Mapping[str, Json], other: Mapping[str, Json]) -> list[str]:
    """The fields in which two playings of a game differ."""
    ignored = {TIMING}
    if one.get("status") == other.get("status") == "timeout":  # how far it got is a timing
        ignored |= {"actions", "rejections", "trace_hash", "state_hash"}
    return [
        key for key in {**one, **other} if key not in ignored and one.get(key) != other.get(key)
    ]


def checked_scores(given: Any, seats: int) -> list[float]:
    listed = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(listed, list | tuple) and len(listed) == seats:
        scores = [each.item() if hasattr(each, "item") else each for each in listed]
        if all(isinstance(each, int | float) and math.isfinite(each) for each in scores):
            return scores
    raise StudyError(f"the scores are {shown(given)}; give a number for each of the {seats} seats")


def checked_count(given: Any, name: str) -> int | None:
    count = to_json(given)
    if count is not None and (type(count) is not int or not 0 <= count < 2**63):
        raise StudyError(f"{name} is {shown(given)}; give a whole number from 0")
    return count
