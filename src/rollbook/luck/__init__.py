"""Luck modes: rules that bend dice, and say what they trade."""

from rollbook.luck.bag import Bag
from rollbook.luck.catalogue import MODES, create_mode, mode_from_json
from rollbook.luck.cinematic import Cinematic
from rollbook.luck.mercy import Mercy
from rollbook.luck.mode import Counters, Mode, Uniform
from rollbook.luck.pure import Pure

__all__ = [
    "MODES",
    "Bag",
    "Cinematic",
    "Counters",
    "Mercy",
    "Mode",
    "Pure",
    "Uniform",
    "create_mode",
    "mode_from_json",
]
