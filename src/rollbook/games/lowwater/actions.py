"""The actions, as they travel: plain JSON."""

from __future__ import annotations

from typing import Any, TypeAlias

from rollbook.errors import RuleError
from rollbook.games.lowwater.state import Step

Action: TypeAlias = dict[str, Any]

FIELDS = {
    "bid": ("coins",),
    "decoy": ("site",),
    "land": ("site", "hands"),
    "move": ("from", "to", "hands"),
    "commit": ("hands", "gear"),
}


def bid(coins: int) -> Action:
    return {"do": "bid", "coins": coins}


def decoy(site: int) -> Action:
    return {"do": "decoy", "site": site}


def land(site: int, hands: int) -> Action:
    return {"do": "land", "site": site, "hands": hands}


def move(start: int, end: int, hands: int) -> Action:
    return {"do": "move", "from": start, "to": end, "hands": hands}


def commit(hands: int, gear: int = 0) -> Action:
    return {"do": "commit", "hands": hands, "gear": gear}


def wait() -> Action:
    """Land nobody, or move nobody."""
    return {"do": "wait"}


def numbers_of(action: Any, step: Step) -> list[int]:
    """The action's numbers, in the order of `FIELDS`. Anyone may have sent it, so trust nothing."""
    names = FIELDS[step]
    if type(action) is dict and action.get("do") == step and len(action) == len(names) + 1:
        numbers = [action[name] for name in names if type(action.get(name)) is int]
        if len(numbers) == len(names) and min(numbers) >= 0:
            return numbers
    fields = "".join(f', "{name}": N' for name in names)
    raise RuleError("wrong action", f'play {{"do": "{step}"{fields}}}, with whole numbers from 0')
