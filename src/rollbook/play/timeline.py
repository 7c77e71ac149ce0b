"""A verified log that can be looked at from any moment."""

from __future__ import annotations

from rollbook.engine import CutOffLogError, Entry, Match, Playback
from rollbook.engine.program import TICK
from rollbook.play.text import inline

BOOKMARK_EVERY = 120


class Timeline:
    """Moment 0 is the start. There is another after each tick; or, without ticks, each action."""

    def __init__(self, playback: Playback) -> None:
        match = playback.match
        self._moves: list[list[Entry]] = []
        self._bookmarks = [match.copy()]
        self.warning = ""
        """What is amiss with the log's end, if anything."""
        move: list[Entry] = []
        try:
            for entry in playback:
                move.append(entry)
                if entry.action == TICK or not playback.log.header.ticks:
                    self._moves.append(move)
                    move = []
                    if not len(self._moves) % BOOKMARK_EVERY:
                        match.take_entries()  # or each bookmark would hold all that came before
                        self._bookmarks.append(match.copy())
        except CutOffLogError:
            self.warning = "The log is cut off here."
        if move:
            self._moves.append(move)
        if playback.failure is not None:
            self.warning = f"The run failed here: {inline(playback.failure.error)}"
        self.last = len(self._moves)
        self.moment = 0
        self.match: Match = self._bookmarks[0].copy()

    def seek(self, moment: int) -> None:
        """Move `match` to that moment, or to the nearest that there is."""
        moment = max(0, min(self.last, moment))
        if not 0 <= moment - self.moment <= BOOKMARK_EVERY:
            bookmark = min(moment // BOOKMARK_EVERY, len(self._bookmarks) - 1)
            self.match, self.moment = self._bookmarks[bookmark].copy(), bookmark * BOOKMARK_EVERY
        for move in self._moves[self.moment : moment]:
            for entry in move:
                self.match.act(entry.seat, entry.action)
        self.moment = moment

    @property
    def start(self) -> int:
        """The moment at which a tick game's title screen was left."""
        return next((at for at, move in enumerate(self._moves) if move[0].action != TICK), 0)

    @property
    def latest(self) -> Entry | None:
        """The action that led to this moment."""
        return self._moves[self.moment - 1][-1] if self.moment else None
