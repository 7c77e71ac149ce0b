"""What game code is handed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rollbook.luck import Mode
from rollbook.luck.catalogue import as_mode
from rollbook.service.source import Source
from rollbook.streams import Stream, derive_substream_seed
from rollbook.streams.keys import key_text

if TYPE_CHECKING:
    from rollbook.service.randomness import RandomnessService


class GameRng:
    """One game's randomness. Call it with a purpose, and perhaps a player, to get dice."""

    __slots__ = ("_asked", "_service", "_sources", "_streams", "game_id")

    def __init__(self, service: RandomnessService, game_id: str) -> None:
        self._service = service
        self._streams: dict[str, Stream] = {}
        self._sources: dict[tuple[str, str | None], Source] = {}
        self._asked: dict[tuple[object, object, type], Source] = {}
        self.game_id = game_id

    def __call__(self, purpose: str | int, player: str | int | None = None) -> Source:
        """The stream of `purpose`; with a player, of "purpose/player", with that player's luck."""
        asked = (purpose, player, type(player))  # the type, or True would pass for seat 1
        try:
            source = self._asked[asked]
        except (KeyError, TypeError):
            name = key_text(purpose, "purpose")
            if player is not None:
                name = f"{name}/{key_text(player, 'player')}"
            source = self._source(name, player)
            if type(purpose) is str:
                self._asked[asked] = source
        journal = self._service._journal
        if journal is not None:
            stream = source._stream
            journal.cursors.append((stream, stream.cursor))
        return source

    def set_mode(self, mode: str | Mode, purpose: str | int | None = None) -> None:
        """Change the mode of this game, or of one purpose and those under it."""
        # The name may come from an action, and so from a log, which must never cause an import.
        self._service.set_mode(as_mode(mode, trusted=False), self.game_id, purpose)

    def __repr__(self) -> str:
        return f"<GameRng {self.game_id!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._service.game, (self.game_id,)

    def _stream(self, purpose: str) -> Stream:
        stream = self._streams.get(purpose)
        if stream is None:
            service = self._service
            key = derive_substream_seed(service.root_seed, self.game_id, purpose)
            stream = self._streams[purpose] = Stream(key, service.algorithm)
        return stream

    def _source(self, purpose: str, player: str | int | None) -> Source:
        name = "" if player is None else key_text(player, "player")
        source = self._sources.get((purpose, name or None))
        if source is None:
            source = Source(self._service, self.game_id, purpose, name, self._stream(purpose))
            self._sources[purpose, name or None] = source
        return source
