"""What one action did to the randomness, so that it can be taken back."""

from __future__ import annotations

from collections.abc import Callable

from rollbook.streams import Stream


class Journal:
    __slots__ = ("cursors", "notices", "undo")

    def __init__(self) -> None:
        self.cursors: list[tuple[Stream, int]] = []
        self.undo: list[Callable[[], object]] = []
        self.notices: list[Callable[[], object]] = []
        """Calls to observers, held back because a rejected action's dice were never rolled."""

    def commit(self) -> None:
        self.cursors.clear()
        if self.undo:
            self.undo.clear()
        if self.notices:
            notices, self.notices = self.notices, []
            for notice in notices:
                notice()

    def roll_back(self) -> None:
        for stream, cursor in dict(reversed(self.cursors)).items():
            stream.seek(cursor)
        for step in reversed(self.undo):
            step()
        self.notices.clear()
        self.commit()
