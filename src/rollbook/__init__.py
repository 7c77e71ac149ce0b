"""Seeded, replayable, auditable chance for games."""

__version__ = "0.1.0"
