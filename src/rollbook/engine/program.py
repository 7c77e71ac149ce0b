"""Action games: `init`, `update` and `view`, run as an ordinary game whose actions are ticks."""

from __future__ import annotations

import dataclasses
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

from rollbook.canonical import Json
from rollbook.chance import Command, lcg_seed
from rollbook.chance.arcade import check_arcade_seed
from rollbook.engine.drawing import Frame, Shape, Text, as_frame
from rollbook.errors import InvalidTypeError, InvalidValueError, RuleError, shown
from rollbook.service import GameRng

__all__ = ["Click", "Next", "Press", "Program", "Release", "Tick", "TickGame"]

M = TypeVar("M")

START, TICK = "start", "tick"
MAX_COMMANDS = 100_000
"""In answer to one tick or input. More means that a command's message asks for itself for ever."""
MAX_SIDE = 2_048
MAX_RATE = 1_000
TICKS_AN_INPUT = 8
"""How many ticks a bot that picks among `options` plays for each input."""


@dataclass(frozen=True, slots=True)
class Tick:
    """One step of time. The first after Start is number 1."""

    number: int


@dataclass(frozen=True, slots=True)
class Press:
    """One of the program's `keys` went down."""

    key: str


@dataclass(frozen=True, slots=True)
class Release:
    """One of the program's `keys` came up."""

    key: str


@dataclass(frozen=True, slots=True)
class Click:
    """A click, in the game's own pixels."""

    x: int
    y: int


Next: TypeAlias = M | tuple[M, Command[Any] | Sequence[Command[Any]] | None]
"""What `init` and `update` return: a model, or a model and its commands."""


@dataclass(frozen=True)
class Program(Generic[M]):
    """The rules of an action game, as pure functions of a model that is a frozen record."""

    init: Callable[..., Next[M]]
    """`init(seed, **options)`: the first model, from an arcade seed and the game's own fields."""
    update: Callable[[Any, M], Next[M]]
    view: Callable[[M], Iterable[Shape]]
    _: dataclasses.KW_ONLY
    over: Callable[[M], bool] = lambda _: False
    score: Callable[[M], int] = lambda _: 0
    check: Callable[[M], object] = lambda _: None
    keys: tuple[str, ...] = ("left", "right", "up", "down", "space")
    """The keys that become messages, by pygame's names."""
    clicks: bool = False
    title: Sequence[Shape] = ()
    """What is shown until Start is pressed."""
    size: tuple[int, int] = (640, 480)
    rate: int = 60
    """Ticks a second."""

    def __post_init__(self) -> None:
        if isinstance(self.keys, str) or not all(type(key) is str for key in self.keys):
            raise InvalidTypeError(f'keys is {shown(self.keys)}; give names, as in ("space",)')
        if len(self.size) != 2 or not all(_within(side, MAX_SIDE) for side in self.size):
            raise InvalidValueError(
                f"size is {shown(self.size)}; give a width and a height from 1 to {MAX_SIDE:,}"
            )
        if not _within(self.rate, MAX_RATE):
            raise InvalidValueError(
                f"rate is {shown(self.rate)}; use a whole number from 1 to {MAX_RATE:,}"
            )


class Run(NamedTuple):
    """The state of a `TickGame`."""

    tick: int
    """Ticks since Start; until then, since the title appeared."""
    board: int | None = None
    """The arcade seed that `init` was given. None until Start."""
    model: Any = None


@dataclass(frozen=True)
class TickGame:
    """Makes a game of a `Program`. Subclass it with a `name`, a `version` and a `program`.

    Its actions are "start", "tick", "+key" and "-key" for a press and a release, and `[x, y]` for
    a click. Any fields of the subclass are passed to `init` by name.
    """

    name: ClassVar[str]
    version: ClassVar[int]
    program: ClassVar[Program[Any]]
    ticks = True
    usual_seats = 1

    board: int | None = dataclasses.field(default=None, kw_only=True)
    """The seed for `init`. Without it, the tick of Start is mixed with the match's seed."""

    def setup(self, seats: int, rng: GameRng) -> Run:
        if not isinstance(getattr(self, "program", None), Program):
            raise InvalidTypeError(
                f"{type(self).__name__} has no program; set program = Program(init, update, view)"
            )
        if seats != 1:
            raise InvalidValueError(f"{self.name} has one seat, not {seats}")
        if self.board is not None:
            check_arcade_seed(self.board)
        return Run(0)

    def actors(self, run: Run) -> tuple[int, ...]:
        return () if run.board is not None and self.program.over(run.model) else (0,)

    def apply(self, run: Run, seat: int, action: Json, rng: GameRng) -> Run:
        tick, board, model = run
        if board is None:
            return Run(tick + 1) if action == TICK else self._start(action, tick, rng)
        if action == TICK:
            tick += 1
            following = self.program.update(Tick(tick), model)
        else:
            following = self.program.update(self._input(action), model)
        return Run(tick, board, self._settle(following, board, rng))

    def view(self, run: Run, seat: int | None) -> Frame:
        if run.board is not None:
            return as_frame(self.program.view(run.model))
        width, height = self.program.size
        return as_frame(
            self.program.title or [Text(width // 2, height // 2, self.name, 40, 0xFFFFFF)]
        )

    def result(self, run: Run) -> tuple[int]:
        return (0 if run.board is None else self.program.score(run.model),)

    def check(self, run: Run) -> object:
        return None if run.board is None else self.program.check(run.model)

    def options(self, view: Frame, seat: int) -> list[Json]:
        inputs: list[Json] = [sign + key for key in self.program.keys for sign in "+-"]
        if self.program.clicks:
            width, height = self.program.size
            inputs += [[width * x // 4, height * y // 4] for x, y in ((1, 1), (2, 2), (3, 3))]
        return [START, *inputs, *[TICK] * TICKS_AN_INPUT * max(1, len(inputs))]

    def _start(self, action: Json, tick: int, rng: GameRng) -> Run:
        if action != START:
            raise RuleError("not started", f'play "{START}" first')
        board = self.board or lcg_seed(f"{rng('board').word()}/{tick}")
        names = (each.name for each in dataclasses.fields(self) if each.name != "board")
        first = self.program.init(board, **{name: getattr(self, name) for name in names})
        return Run(0, board, self._settle(first, board, rng))

    def _input(self, action: Json) -> Press | Release | Click:
        program = self.program
        if type(action) is str and action[1:] in program.keys and action[0] in "+-":
            return Press(action[1:]) if action[0] == "+" else Release(action[1:])
        if program.clicks and type(action) is list and len(action) == 2:
            places = zip(action, program.size, strict=True)
            if all(type(place) is int and 0 <= place < side for place, side in places):
                return Click(*action)
        if action == START:
            raise RuleError("already started")
        raise RuleError("unknown input", f"{self.name} does not take {shown(action)}")

    def _settle(self, following: Next[Any], board: int, rng: GameRng) -> Any:
        """The model, once every command has been drawn and its message delivered, in order."""
        if type(following) is not tuple and following is not None:
            return following
        model, commands = _model_and_commands(following)
        waiting = deque(commands)
        for _ in range(MAX_COMMANDS + 1):
            if not waiting:
                return model
            command = waiting.popleft()
            message = command.message.draw(rng(f"{command.purpose}/{board}"))
            model, commands = _model_and_commands(self.program.update(message, model))
            waiting += commands
        raise InvalidValueError(
            f"one message led to over {MAX_COMMANDS:,} commands; stop update from answering "
            f"{shown(message)} with another"
        )


def _model_and_commands(following: Any) -> tuple[Any, Sequence[Command[Any]]]:
    if following is None:
        raise InvalidTypeError("init or update returned None; return the model for every message")
    if type(following) is not tuple:
        return following, ()
    if len(following) == 2:
        model, asked = following
        commands = () if asked is None else asked if type(asked) in (list, tuple) else (asked,)
        if all(isinstance(command, Command) for command in commands):
            return model, commands
    raise InvalidTypeError(
        f"init or update returned {shown(following)}; return model or (model, commands), where the "
        "model is no plain tuple and each command comes from generate()"
    )


def _within(number: object, most: int) -> bool:
    return type(number) is int and 1 <= number <= most
