"""The syntax tree, which rolling, odds and descriptions all read, and what its operators mean."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from fractions import Fraction

Exact: TypeAlias = "int | Fraction"


class Place(NamedTuple):
    """A slice of the text as it was typed."""

    start: int
    end: int


class Condition(NamedTuple):
    comparison: str
    number: int
    place: Place = Place(0, 0)

    def matches(self, value: int) -> bool:
        return COMPARISONS[self.comparison](value, self.number)


class Keep(NamedTuple):
    name: str  # kh, kl, dh or dl
    amount: int

    @property
    def keeps_highest(self) -> bool:
        return self.name in ("kh", "dl")

    def left_of(self, size: int) -> int:
        """How many of `size` members are still kept afterwards."""
        return min(size, self.amount) if self.name[0] == "k" else max(0, size - self.amount)


class Reroll(NamedTuple):
    name: str  # ro or rr
    condition: Condition | None

    def trigger(self, faces: range) -> Condition:
        return self.condition or Condition("=", faces[0])


class Explode(NamedTuple):
    name: str  # !, !!, !p or !o
    condition: Condition | None

    def trigger(self, faces: range) -> Condition:
        return self.condition or Condition("=", faces[-1])

    @property
    def penalty(self) -> int:
        return 1 if self.name == "!p" else 0


class Clamp(NamedTuple):
    name: str  # min or max
    bound: int

    def applied_to(self, value: int) -> int:
        return max(value, self.bound) if self.name == "min" else min(value, self.bound)


Modifier: TypeAlias = Keep | Reroll | Explode | Clamp


class Tally(NamedTuple):
    """Makes a term count its members instead of adding them."""

    success: Condition
    failure: Condition | None

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (self.success, self.failure) if self.failure else (self.success,)

    def score(self, value: int) -> int:
        return self.success.matches(value) - bool(self.failure and self.failure.matches(value))


class Number(NamedTuple):
    value: Exact
    text: str


class Dice(NamedTuple):
    amount: Node
    sides: Node
    fate: bool
    modifiers: tuple[Modifier, ...]
    tally: Tally | None
    label: str | None
    term: int  # dice terms are numbered in the order of their draws
    place: Place

    def faces(self, sides: int) -> range:
        """What the faces of one die are worth."""
        return range(-1, 2) if self.fate else range(1, sides + 1)


class Group(NamedTuple):
    members: tuple[Node, ...]
    modifiers: tuple[Keep, ...]
    tally: Tally | None
    label: str | None
    place: Place


class Bracket(NamedTuple):
    inner: Node


class Call(NamedTuple):
    name: str
    arguments: tuple[Node, ...]


class Labelled(NamedTuple):
    """A number, a bracket or a call with a label. Dice and groups hold their own."""

    inner: Node
    label: str


class Signed(NamedTuple):
    signs: str
    inner: Node

    @property
    def factor(self) -> int:
        return -1 if self.signs.count("-") % 2 else 1


class Step(NamedTuple):
    symbol: str
    operand: Node
    position: int


class Chain(NamedTuple):
    """Operators of one precedence, left to right. It is flat, so a long sum is not a deep tree."""

    first: Node
    steps: tuple[Step, ...]


class Check(NamedTuple):
    left: Node
    comparison: str
    right: Node


Node: TypeAlias = Number | Dice | Group | Bracket | Call | Labelled | Signed | Chain | Check


def divide(dividend: Exact, divisor: Exact) -> Exact:
    whole, remainder = divmod(dividend, divisor)
    if not remainder:
        return whole
    from fractions import Fraction  # slow to load, and most rolls never divide

    return Fraction(dividend, divisor)


def kept_ranks(size: int, keeps: Iterable[Keep]) -> range:
    """The ranks, from 0 for the lowest, that are left of `size` members."""
    ranks = range(size)
    for keep in keeps:
        left = keep.left_of(len(ranks))
        ranks = ranks[len(ranks) - left :] if keep.keeps_highest else ranks[:left]
    return ranks


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, Callable[[Exact, Exact], Exact]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
}
FUNCTIONS: dict[str, Callable[..., Exact]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: (2 * value + 1) // 2,
    "abs": abs,
    "min": min,
    "max": max,
}
