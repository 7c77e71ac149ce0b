"""Keys, the two algorithms, and the rules that turn their words into dice."""

import os
from typing import TYPE_CHECKING

from rollbook.streams.arguments import ALGORITHMS
from rollbook.streams.keys import derive_substream_seed

__all__ = ["ALGORITHMS", "IMPLEMENTATION", "Stream", "derive_substream_seed"]

IMPLEMENTATION = "Python"

if TYPE_CHECKING or os.environ.get("ROLLBOOK_PURE", "") not in ("", "0"):
    from rollbook.streams.pure import Stream
else:
    try:
        from rollbook.streams._native import Stream

        IMPLEMENTATION = "C"
    except ImportError:  # installed without a compiler
        from rollbook.streams.pure import Stream
