"""The game contract, matches, logs and replay."""

from rollbook.engine.game import Game, create_game
from rollbook.engine.log_errors import (
    CutOffLogError,
    DivergedError,
    EditedLogError,
    LogError,
    LogVersionError,
    SealedLogError,
)
from rollbook.engine.log_reader import Log, read_log
from rollbook.engine.log_writer import log_lines
from rollbook.engine.match import Match
from rollbook.engine.playback import Playback, replay
from rollbook.engine.records import Ending, Entry, Failure, Header

__all__ = [
    "CutOffLogError",
    "DivergedError",
    "EditedLogError",
    "Ending",
    "Entry",
    "Failure",
    "Game",
    "Header",
    "Log",
    "LogError",
    "LogVersionError",
    "Match",
    "Playback",
    "SealedLogError",
    "create_game",
    "log_lines",
    "read_log",
    "replay",
]
