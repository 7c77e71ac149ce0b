"""What an algorithm hands to a stream."""

from typing import NamedTuple


class Block(NamedTuple):
    """A run of a stream's words. It never changes, so copies and threads can share it."""

    start: int  # the cursor of the first word
    words: tuple[int, ...]
    state: tuple[int, ...] = ()  # what the algorithm needs to reach the neighbouring blocks
