"""Studies of bots: which is stronger, and how sure one can be."""

from rollbook.calibrate.outcome import Outcome, Seat

__all__ = ["Outcome", "Seat"]
