"""Dice Room: anyone may roll at any time, until the owner ends it. Nobody wins."""

from rollbook.games.dice_room.rules import OWNER, DiceRoom

__all__ = ["OWNER", "DiceRoom"]
