"""The randomness service: one seed, a stream for each game and purpose, and the modes on top."""

from rollbook.service.game_rng import GameRng
from rollbook.service.randomness import RandomnessService
from rollbook.service.source import Observer, Rolled, Source

__all__ = ["GameRng", "Observer", "RandomnessService", "Rolled", "Source"]
