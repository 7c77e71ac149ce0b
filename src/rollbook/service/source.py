"""One player's dice on one stream."""

from __future__ import annotations

import bisect
import functools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from rollbook.errors import InvalidValueError, shown
from rollbook.luck import Counters, Mode, Pure
from rollbook.luck.mode import copy_counters
from rollbook.streams import Stream
from rollbook.streams.arguments import check_bound, check_count, check_ordered, writable_cells
from rollbook.streams.weights import Weight, running_sums

if TYPE_CHECKING:
    from rollbook.service.randomness import RandomnessService

T = TypeVar("T")

FILL_BATCH = 65_536


class Rolled(NamedTuple):
    """Dice that passed through a mode. `player` is "" where there was none."""

    game_id: str
    purpose: str
    player: str
    sides: int
    faces: tuple[int, ...]
    mode: Mode
    counters: Counters
    """The observer's own copy of the mode's counters, as they stood before the first face."""


Observer: TypeAlias = Callable[[Rolled], object]


class Source:
    """A stream with luck: `roll`, `rolls`, `fill` and `draw` pass through the mode.

    The other methods are the stream's own, which no mode touches.
    """

    def __init__(
        self, service: RandomnessService, game_id: str, purpose: str, player: str, stream: Stream
    ) -> None:
        self._service = service
        self._stream = stream
        self._counters: dict[int, Counters] = {}
        self.game_id, self.purpose, self.player = game_id, purpose, player
        # The stream's bound methods, since a wrapper would cost more than the draw.
        self.word, self.below, self.random = stream.word, stream.below, stream.random
        self.chance, self.choice, self.sample = stream.chance, stream.choice, stream.sample
        self.shuffle, self.fork, self.seek = stream.shuffle, stream.fork, stream.seek
        self.as_random = stream.as_random
        self.roll, self.rolls, self.fill = stream.roll, stream.rolls, stream.fill
        self._use(service.mode_for(game_id, purpose), self._counters)

    @property
    def cursor(self) -> int:
        return self._stream.cursor

    @property
    def algorithm(self) -> str:
        return self._stream.algorithm

    @property
    def mode(self) -> Mode:
        return self._mode

    def draw(self, items: Sequence[T], weights: Sequence[Weight] | None = None) -> T:
        """One of `items`, by one die with as many sides as the weights add up to."""
        check_ordered(items)
        if len(items) == 0:
            raise InvalidValueError("there is nothing to draw; give at least one item")
        if weights is None:
            return items[self.roll(len(items)) - 1]
        sums = running_sums(weights, len(items))
        return items[bisect.bisect_left(sums, self.roll(sums[-1]))]

    def __repr__(self) -> str:
        return f"<Source {self.purpose!r} of {self.game_id!r}, {self._mode.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._service._source, (self.game_id, self.purpose, self.player)

    def _use(self, mode: Mode, counters: dict[int, Counters]) -> None:
        self._mode, self._counters = mode, counters
        service, stream = self._service, self._stream
        watched = service._journal is not None or service._observers
        self._single = None if watched else mode._single_roll(self.player)
        if type(mode) is Pure and not service._observers:
            self.roll, self.rolls, self.fill = stream.roll, stream.rolls, stream.fill
        else:
            self.roll, self.rolls, self.fill = self._roll, self._rolls, self._fill

    def _roll(self, sides: int) -> int:
        single = self._single
        if single is None or type(sides) is not int or sides not in self._counters:
            return self._rolls(sides, 1)[0]
        # With nothing to undo and nobody to tell, the counters can be changed in place.
        player, counters = self.player, self._counters[sides]
        face = single.pick(self._stream, sides, player, counters)
        if face < 1 or face > sides:
            raise self._impossible([face], sides, 1)
        single.note(face, sides, player, counters)
        return face

    def _rolls(self, sides: int, count: int) -> list[int]:
        sides, count = check_bound(sides, "sides"), check_count(count)
        service, mode = self._service, self._mode
        before = self._counters.get(sides, {})
        counters = copy_counters(before)
        faces = mode.rolls(self._stream, sides, count, self.player, counters)
        if len(faces) != count or (faces and not 1 <= min(faces) <= max(faces) <= sides):
            raise self._impossible(faces, sides, count)
        self._counters[sides] = counters
        journal = service._journal
        if journal is not None:
            journal.undo.append(functools.partial(self._counters.__setitem__, sides, before))
        for observer in service._observers if faces else ():
            where = (self.game_id, self.purpose, self.player)
            rolled = Rolled(*where, sides, tuple(faces), mode, copy_counters(before))
            if journal is None:
                observer(rolled)
            else:
                journal.notices.append(functools.partial(observer, rolled))
        return faces

    def _impossible(self, faces: list[int], sides: int, count: int) -> InvalidValueError:
        return InvalidValueError(
            f"the mode {self._mode.name} gave {shown(faces)} for {count}d{sides}; it must give "
            "one face from 1 to the sides for each die"
        )

    def _fill(self, buffer: Any, sides: int) -> None:
        with writable_cells(buffer, check_bound(sides, "sides")) as cells:
            for start in range(0, len(cells), FILL_BATCH):
                faces = self._rolls(sides, min(FILL_BATCH, len(cells) - start))
                for place, face in enumerate(faces, start):
                    cells[place] = face
