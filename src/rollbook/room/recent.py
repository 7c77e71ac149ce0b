"""The latest public entries of a room, ready to send, so that live listeners need no store."""

from __future__ import annotations

import itertools
from collections import deque

from rollbook.room.limits import MAX_PAGE_BYTES

MAX_FRAMES = 128


class RecentFrames:
    def __init__(self) -> None:
        self._frames: deque[str] = deque()
        self._bytes = 0

    def add(self, frame: str) -> None:
        self._frames.append(frame)
        self._bytes += len(frame)
        while len(self._frames) > MAX_FRAMES or self._bytes > MAX_PAGE_BYTES:
            self._bytes -= len(self._frames.popleft())

    def last(self, count: int) -> list[str] | None:
        """Oldest first, or None if fewer are kept."""
        if count > len(self._frames):
            return None
        return list(itertools.islice(reversed(self._frames), count))[::-1]
