"""Rolls a syntax tree. Stored logs replay through this file, so its order of draws is frozen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, Protocol

from rollbook.dice.errors import NotationError
from rollbook.dice.limits import MAX_DRAWS
from rollbook.dice.tree import (
    ARITHMETIC,
    COMPARISONS,
    FUNCTIONS,
    Bracket,
    Call,
    Chain,
    Check,
    Clamp,
    Dice,
    Exact,
    Explode,
    Group,
    Keep,
    Labelled,
    Node,
    Number,
    Reroll,
    Signed,
    Tally,
)

_FLAGS = ("fate", "rerolled", "exploded", "extra", "success", "failure")


class DiceSource(Protocol):
    """Where dice come from: a stream, what `rng(purpose)` returns, or anything of this shape."""

    def roll(self, sides: int, /) -> int: ...

    def rolls(self, sides: int, count: int, /) -> Sequence[int]: ...


class Die:
    """One die that was drawn. `face` is the draw, from 1 to `sides`; `value` is its worth."""

    kept = True
    rerolled = exploded = extra = success = failure = False

    def __init__(self, sides: int, face: int, term: int, fate: bool, label: str | None) -> None:
        self.sides = sides
        self.face = face
        self.value = face - 2 if fate else face
        self.term = term
        self.fate = fate
        self.label = label

    def to_json(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "sides": self.sides,
            "face": self.face,
            "value": self.value,
            "kept": self.kept,
            "term": self.term,
        }
        fields.update((flag, True) for flag in _FLAGS if getattr(self, flag))
        if self.label is not None:
            fields["label"] = self.label
        return fields

    def __repr__(self) -> str:
        return f"Die({', '.join(f'{name}={value!r}' for name, value in self.to_json().items())})"


class Member:
    """What is kept or counted as one: a die with all compounded into it, or a group's member."""

    kept = True
    success = failure = False

    def __init__(self, value: int, dice: list[Die]) -> None:
        self.value = value
        self.dice = dice

    def drop(self) -> None:
        self.kept = False
        for die in self.dice:
            die.kept = False


class Evaluation:
    """One roll of a tree: its total, its dice, and the members of each dice term and group."""

    def __init__(self, tree: Node, text: str, source: DiceSource) -> None:
        self._text = text
        self._source = source
        self._draws = 0
        self.dice: list[Die] = []
        self.members: dict[int, list[Member]] = {}  # by where the term ends in the text
        self.total = self._value(tree, None) // 1
        del self._source  # a result must not keep the means of the next roll

    def _value(self, node: Node, label: str | None) -> Exact:
        match node:
            case Number():
                return node.value
            case Dice():
                return self._dice(node, node.label or label)
            case Chain():
                value = self._value(node.first, label)
                for step in node.steps:
                    value = ARITHMETIC[step.symbol](value, self._value(step.operand, label))
                return value
            case Group():
                return self._group(node, node.label or label)
            case Bracket():
                return self._value(node.inner, label)
            case Labelled():
                return self._value(node.inner, node.label)
            case Signed():
                return node.factor * self._value(node.inner, label)
            case Call():
                return FUNCTIONS[node.name](*[self._value(each, label) for each in node.arguments])
            case Check():
                left, right = self._value(node.left, label), self._value(node.right, label)
                return int(COMPARISONS[node.comparison](left // 1, right // 1))

    def _group(self, node: Group, label: str | None) -> int:
        members = []
        for member in node.members:
            first = len(self.dice)
            value = self._value(member, label) // 1
            members.append(Member(value, self.dice[first:]))
        for keep in node.modifiers:
            _keep(members, keep)
        self.members[node.place.end] = members
        return _total(members, node.tally)

    def _dice(self, node: Dice, label: str | None) -> int:
        amount = self._value(node.amount, label) // 1
        sides = self._value(node.sides, label) // 1
        self._count_draws(amount, node)
        faces = self._source.rolls(sides, amount) if amount else ()
        pool = [_alone(Die(sides, face, node.term, node.fate, label)) for face in faces]
        for modifier in node.modifiers:
            if isinstance(modifier, Keep):
                _keep(pool, modifier)
            elif isinstance(modifier, Clamp):
                _clamp(pool, modifier)
            else:
                pool = list(self._triggered(pool, modifier, node, sides))
        total = _total(pool, node.tally)
        for member in pool:
            member.dice[0].success, member.dice[0].failure = member.success, member.failure
            self.dice += member.dice
        self.members[node.place.end] = pool
        return total

    def _triggered(
        self, pool: list[Member], modifier: Reroll | Explode, node: Dice, sides: int
    ) -> Iterator[Member]:
        """The pool, with the dice that each member sets off straight after it."""
        matches = modifier.trigger(node.faces(sides)).matches
        for member in pool:
            yield member
            die = member.dice[0]
            again = member.kept and matches(member.value)
            while again:
                self._count_draws(1, node)
                cause = die
                die = Die(sides, self._source.roll(sides), die.term, die.fate, die.label)
                again = modifier.name not in ("ro", "!o") and matches(die.value)
                if isinstance(modifier, Reroll):
                    cause.rerolled = True
                    member.drop()
                else:
                    cause.exploded = die.extra = True
                    die.value -= modifier.penalty
                if modifier.name == "!!":
                    member.dice.append(die)
                    member.value += die.value
                else:
                    member = _alone(die)
                    yield member

    def _count_draws(self, more: int, node: Dice) -> None:
        self._draws += more
        if self._draws > MAX_DRAWS:
            message = f"this roll ran past the limit of {MAX_DRAWS:,} dice drawn, and has no result"
            raise NotationError("limit", message, self._text, node.place.start)


def _alone(die: Die) -> Member:
    return Member(die.value, [die])


def _keep(members: list[Member], keep: Keep) -> None:
    kept = [member for member in members if member.kept]
    kept.sort(key=attrgetter("value"), reverse=keep.keeps_highest)  # stable: ties keep the earlier
    for member in kept[keep.left_of(len(kept)) :]:
        member.drop()


def _clamp(pool: list[Member], clamp: Clamp) -> None:
    for member in pool:
        if member.kept and (value := clamp.applied_to(member.value)) != member.value:
            for die in member.dice:
                die.value = 0
            member.value = member.dice[0].value = value


def _total(members: list[Member], tally: Tally | None) -> int:
    kept = [member for member in members if member.kept]
    if tally is None:
        return sum(member.value for member in kept)
    for member in kept:
        member.success = tally.success.matches(member.value)
        member.failure = tally.failure is not None and tally.failure.matches(member.value)
    return sum(member.success - member.failure for member in kept)
