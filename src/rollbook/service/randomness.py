"""The service itself."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, TypeAlias, TypeVar

from rollbook.canonical import Json, to_json
from rollbook.entropy import fresh_seed
from rollbook.errors import InvalidValueError, RollbookError, shown
from rollbook.luck import Mode
from rollbook.luck.catalogue import as_mode, mode_from_json
from rollbook.service.game_rng import GameRng
from rollbook.service.journal import Journal
from rollbook.service.source import Observer, Source
from rollbook.streams import Stream
from rollbook.streams.arguments import check_algorithm, check_bound, check_cursor
from rollbook.streams.keys import key_text
from rollbook.streams.weights import Weight

T = TypeVar("T")
Name: TypeAlias = str | int
Scope: TypeAlias = tuple[str | None, str | None]
"""A game and a purpose. None stands for all of them."""

SNAPSHOT_VERSION = 1


class RandomnessService:
    """Every die of every game, from one seed. Without a seed, it makes a fresh one."""

    def __init__(
        self, root_seed: Name | None = None, mode: str | Mode = "pure", algorithm: str = "mt19937"
    ) -> None:
        self._root_seed = fresh_seed() if root_seed is None else key_text(root_seed, "seed")
        self._algorithm = check_algorithm(algorithm)
        self._modes: dict[str | None, dict[str | None, Mode]] = {None: {None: as_mode(mode)}}
        self._games: dict[Name, GameRng] = {}
        self._observers: tuple[Observer, ...] = ()
        self._journal: Journal | None = None
        self._follower: RandomnessService | None = None
        """A service that takes up every change of mode: a match's private one."""

    @property
    def root_seed(self) -> str:
        """The seed of every die. Keep it to roll them again."""
        return self._root_seed

    @property
    def algorithm(self) -> str:
        return self._algorithm

    def resolve_die(
        self, game_id: Name, purpose: Name, sides: int, player: Name | None = None
    ) -> int:
        """One die. `player` selects the mode's counters, never the stream."""
        try:
            source = self._games[game_id]._sources[purpose, player]  # type: ignore[index]
        except (KeyError, TypeError):
            source = self._source(game_id, purpose, player)
        return source.roll(sides)

    def resolve_dice(
        self, game_id: Name, purpose: Name, sides: int, count: int, player: Name | None = None
    ) -> list[int]:
        """`count` dice: the same as that many calls of `resolve_die`."""
        return self._source(game_id, purpose, player).rolls(sides, count)

    def resolve_draw(
        self,
        game_id: Name,
        purpose: Name,
        items: Sequence[T],
        weights: Sequence[Weight] | None = None,
        player: Name | None = None,
    ) -> T:
        """One of `items`, by one die with as many sides as the weights add up to."""
        return self._source(game_id, purpose, player).draw(items, weights)

    def game(self, game_id: Name) -> GameRng:
        """What the code of one game is handed."""
        name = key_text(game_id, "game_id")
        if name not in self._games:
            self._games[name] = GameRng(self, name)
        return self._games[name]

    def stream(self, game_id: Name, purpose: Name) -> Stream:
        """The raw stream, which no mode touches and no audit sees."""
        return self.game(game_id)._stream(key_text(purpose, "purpose"))

    def release(self, game_id: Name) -> None:
        """Forget a finished game. If its id is used again, its dice start from the beginning."""
        name = key_text(game_id, "game_id")
        self._games.pop(name, None)
        self._modes.pop(name, None)

    def set_mode(
        self, mode: str | Mode, game_id: Name | None = None, purpose: Name | None = None
    ) -> None:
        """Set the mode for everything, a game, a purpose or both, and start its counters afresh."""
        chosen = as_mode(mode)
        game = None if game_id is None else key_text(game_id, "game_id")
        use = None if purpose is None else key_text(purpose, "purpose")
        earlier = self._modes.get(game, {})
        self._modes[game] = {**earlier, use: chosen}
        undo = [] if self._journal is None else self._journal.undo
        undo.append(functools.partial(self._put_back, game, earlier))
        for source in self._sources(game):
            if self._scope_of(source.game_id, source.purpose) == (game, use):
                undo.append(functools.partial(source._use, source._mode, source._counters))
                source._use(chosen, {})
        if self._follower is not None:
            self._follower.set_mode(chosen, game, use)

    def mode_for(self, game_id: Name, purpose: Name) -> Mode:
        """The mode in force: that of the longest matching purpose, and then of the game."""
        game, use = self._scope_of(key_text(game_id, "game_id"), key_text(purpose, "purpose"))
        return self._modes[game][use]

    def attach(self, observer: Observer) -> None:
        """Call `observer` with every die resolved from now on."""
        self._observe((*self._observers, observer))

    def detach(self, observer: Observer) -> None:
        """Stop calling `observer`."""
        self._observe(tuple(each for each in self._observers if each != observer))

    def referee_snapshot(self) -> dict[str, Json]:
        """The seed, each cursor and each mode's counters, as JSON. It foretells every die."""
        modes = [
            {"game_id": game, "purpose": use, "mode": mode.to_json()}
            for game, settings in self._modes.items()
            for use, mode in settings.items()
        ]
        streams = [
            {"game_id": game.game_id, "purpose": purpose, "cursor": _restorable(stream)}
            for game in self._games.values()
            for purpose, stream in game._streams.items()
            if stream.cursor
        ]
        counters = [
            {
                "game_id": source.game_id,
                "purpose": source.purpose,
                "player": source.player,
                "sides": sides,
                "counters": to_json(values),
            }
            for source in self._sources(None)
            for sides, values in source._counters.items()
            if values
        ]
        return {
            "version": SNAPSHOT_VERSION,
            "root_seed": self._root_seed,
            "algorithm": self._algorithm,
            "modes": sorted(modes, key=_place),
            "streams": sorted(streams, key=_place),
            "counters": sorted(counters, key=_place),
        }

    @classmethod
    def restore(cls, snapshot: Json, *, modes: Iterable[type[Mode]] = ()) -> Self:
        """A service that goes on where the snapshot's stood. `modes` are your own mode classes."""
        service = cls("")
        service._load(snapshot, tuple(modes))
        return service

    def __repr__(self) -> str:
        return f"<RandomnessService {self._algorithm}, {self._modes[None][None].name}>"

    def __getstate__(self) -> tuple[Json, tuple[type[Mode], ...]]:
        """A copy is independent of its original, and has no observers."""
        return self.referee_snapshot(), self._mode_classes()

    def __setstate__(self, state: tuple[Json, tuple[type[Mode], ...]]) -> None:
        RandomnessService.__init__(self, "")
        self._load(*state)

    def _keep_journal(self, journal: Journal, follower: RandomnessService | None) -> None:
        self._journal, self._follower = journal, follower
        self._observe(self._observers)

    def _mode_classes(self) -> tuple[type[Mode], ...]:
        return tuple(type(mode) for settings in self._modes.values() for mode in settings.values())

    def _load(self, snapshot: Json, modes: tuple[type[Mode], ...]) -> None:
        try:
            if snapshot["version"] != SNAPSHOT_VERSION:
                raise InvalidValueError(
                    f"the snapshot has format {shown(snapshot['version'])}, and this release reads "
                    f"{SNAPSHOT_VERSION}; upgrade Rollbook"
                )
            self._root_seed = key_text(snapshot["root_seed"], "seed")
            self._algorithm = check_algorithm(snapshot["algorithm"])
            self._games, self._modes = {}, {None: {None: as_mode("pure")}}
            for each in snapshot["modes"]:
                settings = self._modes.setdefault(each["game_id"], {})
                settings[each["purpose"]] = mode_from_json(each["mode"], modes)
            for each in snapshot["streams"]:
                self.stream(each["game_id"], each["purpose"]).seek(each["cursor"])
            for each in snapshot["counters"]:
                source = self._source(each["game_id"], each["purpose"], each["player"])
                sides = check_bound(each["sides"], "sides")
                source._counters[sides] = to_json(dict(each["counters"]))
        except RollbookError:
            raise
        except (KeyError, TypeError, ValueError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise InvalidValueError(
                f"this is not a snapshot ({cause}); pass what referee_snapshot() returned"
            ) from None

    def _source(self, game_id: Name, purpose: Name, player: Name | None) -> Source:
        return self.game(game_id)._source(key_text(purpose, "purpose"), player)

    def _sources(self, game_id: str | None) -> Iterator[Source]:
        for name in self._games if game_id is None else self._games.keys() & {game_id}:
            yield from self._games[name]._sources.values()

    def _scope_of(self, game_id: str, purpose: str) -> Scope:
        use: str | None = purpose
        while True:
            for game in (game_id, None):
                if use in self._modes.get(game, ()):
                    return game, use
            use = use.rpartition("/")[0] if use and "/" in use else None

    def _put_back(self, game: str | None, settings: dict[str | None, Mode]) -> None:
        self._modes[game] = settings
        for source in self._sources(game):  # those opened since took the mode that is being undone
            mode = self.mode_for(source.game_id, source.purpose)
            if source._mode is not mode:
                source._use(mode, {})

    def _observe(self, observers: tuple[Observer, ...]) -> None:
        self._observers = observers
        for source in self._sources(None):
            source._use(source._mode, source._counters)


def _restorable(stream: Stream) -> int:
    """A cursor too far to restore is refused now, while the stream still exists."""
    return check_cursor(stream.cursor, stream.algorithm, 0)


def _place(row: dict[str, Any]) -> list[tuple[bool, Any]]:
    values = (row.get(name) for name in ("game_id", "purpose", "player", "sides"))
    return [(value is not None, value) for value in values]
