"""Bots that play any game, and the loop that plays a game out."""

from rollbook.bots.catalogue import Bot, create_bot
from rollbook.bots.playing import Played, Rejections, bot_stream, play_out, take_turn
from rollbook.bots.uniform import random_bot

__all__ = [
    "Bot",
    "Played",
    "Rejections",
    "bot_stream",
    "create_bot",
    "play_out",
    "random_bot",
    "take_turn",
]
