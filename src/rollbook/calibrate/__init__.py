"""Studies of bots: which is stronger, and how sure one can be."""

from rollbook.calibrate.outcome import Outcome, Seat
from rollbook.calibrate.study_file import is_study

__all__ = ["Outcome", "Seat", "is_study"]
