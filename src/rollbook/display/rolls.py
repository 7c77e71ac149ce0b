"""Rolls as the `roll` command prints them: one at a time, so any number takes the same memory."""

from __future__ import annotations

import json
from collections.abc import Iterator

from rollbook.dice import Roll
from rollbook.luck import Mode, Pure


def print_rolls(rolls: Iterator[Roll], seed: str, mode: Mode) -> None:
    for roll in rolls:
        print(roll)
    is_plain = seed and seed.isprintable() and seed == seed.strip()
    print(f"seed: {seed if is_plain else repr(seed)}")
    if not isinstance(mode, Pure):
        print(f"mode: {mode.name}. {mode.description}")


def print_rolls_as_json(rolls: Iterator[Roll], seed: str, mode: Mode) -> None:
    first = json.dumps(next(rolls).to_json())  # before any output, in case the roll is refused
    print(f'{{"seed": {json.dumps(seed)}, "mode": {json.dumps(mode.name)}, "rolls": [')
    print(first, end="")
    for roll in rolls:
        print(",", json.dumps(roll.to_json()), sep="\n", end="")
    print("\n]}")
