"""Refuses, before any draw, what is endless or could break a limit or divide by zero.

The bounds err on the wide side: all that can happen is inside them.
"""

from __future__ import annotations

from typing import TypeAlias

from rollbook.dice.ambiguity import as_check
from rollbook.dice.errors import Kind, NotationError
from rollbook.dice.limits import MAX_DICE, MAX_DRAWS, MAX_SIDES, MAX_VALUE
from rollbook.dice.spans import Span, called, combined, whole_numbers
from rollbook.dice.tree import (
    Bracket,
    Call,
    Chain,
    Check,
    Clamp,
    Condition,
    Dice,
    Explode,
    Group,
    Keep,
    Labelled,
    Node,
    Number,
    Reroll,
    Signed,
    Tally,
    kept_ranks,
)

Runs: TypeAlias = set[tuple[int, int]]
"""The values that a die may have, as runs of whole numbers with both ends included."""


def bounds_of(node: Node, text: str) -> tuple[int, int]:
    """No total is outside these."""
    return _Bounds(text).whole(node)


class _Bounds:
    def __init__(self, text: str) -> None:
        self.text = text
        self.certain_draws = 0

    def whole(self, node: Node) -> tuple[int, int]:
        span = self.span(node)
        return span.low // 1, span.high // 1

    def span(self, node: Node) -> Span:
        match node:
            case Number():
                return Span(node.value, node.value, 0)
            case Dice():
                return self.held(self.dice(node), node.place.start)
            case Group():
                return self.held(self.group(node), node.place.start)
            case Bracket() | Labelled():
                return self.span(node.inner)
            case Signed():
                return combined(self.span(node.inner), "*", Span(node.factor, node.factor, 0))
            case Call():
                return called(node.name, [self.span(argument) for argument in node.arguments])
            case Chain():
                return self.chain(node)
            case Check():
                self.span(node.left)
                self.span(node.right)
                return whole_numbers(0, 1)

    def chain(self, node: Chain) -> Span:
        span = self.span(node.first)
        for symbol, operand, position in node.steps:
            right = self.span(operand)
            if symbol == "/" and 0 in right.nearest_to_zero():
                message = (
                    "this divides by zero"
                    if right.low == right.high
                    else "this could divide by zero; guard the divisor, as in max(1, ...)"
                )
                raise self.error("domain", message, position)
            span = self.held(combined(span, symbol, right), position)
        return span

    def group(self, node: Group) -> Span:
        members = [self.whole(member) for member in node.members]
        ranks = kept_ranks(len(members), node.modifiers)
        if node.tally:
            return self.counted(node, node.tally, set(members), len(ranks), len(ranks))
        lows, highs = (
            sorted(ends)[ranks.start : ranks.stop] for ends in zip(*members, strict=True)
        )
        return whole_numbers(sum(lows), sum(highs))

    def dice(self, node: Dice) -> Span:
        fewest, most = self.whole(node.amount)
        smallest, largest = map(node.faces, self.checked_size(node, fewest, most))
        faces = {(largest[0], largest[-1])}
        values = faces
        for modifier in node.modifiers:
            if isinstance(modifier, Keep):
                fewest, most = modifier.left_of(fewest), modifier.left_of(most)
            elif isinstance(modifier, Clamp):
                values = {(modifier.applied_to(a), modifier.applied_to(b)) for a, b in values}
            else:
                self.check_trigger(node, modifier, smallest, values | faces)
                hit, missed = _split(values, modifier.trigger(largest))
                if isinstance(modifier, Explode) and not modifier.condition and smallest != largest:
                    hit, missed = values, values  # the top face is not known yet
                if hit:
                    values = _after_trigger(modifier, hit, missed, largest)
                    if modifier.name in ("!", "!p", "!o"):
                        most = min(MAX_DRAWS, most * (2 if modifier.name == "!o" else MAX_DRAWS))
                self.held(whole_numbers(*_ends(values)), node.place.start)
        if node.tally:
            return self.counted(node, node.tally, values, fewest, most)
        low, high = _ends(values)
        return whole_numbers(min(low * fewest, low * most), max(high * fewest, high * most))

    def checked_size(self, node: Dice, fewest: int, most: int) -> tuple[int, int]:
        """The fewest and the most sides."""
        smallest, largest = self.whole(node.sides)
        position = node.place.start
        verb = "is" if fewest == most else "could be"
        if fewest < 0:
            raise self.error("domain", f"the number of dice {verb} negative", position)
        if most > MAX_DICE:
            message = f"the number of dice {verb} over the limit of {MAX_DICE:,} in a term"
            raise self.error("limit", message, position)
        verb = "has" if smallest == largest else "could have"
        if smallest < 1:
            message = f"a die needs at least one side, and this {verb} {smallest}"
            raise self.error("domain", message, position)
        if largest > MAX_SIDES:
            message = f"this die {verb} more than the limit of {MAX_SIDES:,} sides"
            raise self.error("limit", message, position)
        self.certain_draws += fewest
        if self.certain_draws > MAX_DRAWS:
            message = f"this draws more than the limit of {MAX_DRAWS:,} dice in a roll"
            raise self.error("limit", message, position)
        return smallest, largest

    def check_trigger(
        self, node: Dice, modifier: Reroll | Explode, fewest_faces: range, values: Runs
    ) -> None:
        verb = "rerolled" if isinstance(modifier, Reroll) else "exploded"
        condition, trigger = modifier.condition, modifier.trigger(fewest_faces)
        position = condition.place.start if condition else node.place.start
        always = trigger.matches(fewest_faces[0]) and trigger.matches(fewest_faces[-1])
        if always and modifier.name not in ("ro", "!o"):
            once = "ro" if isinstance(modifier, Reroll) else "!o"
            message = (
                f"every face would be {verb}, without end; narrow the condition, or use {once}"
            )
            raise self.error("endless", message, position)
        if condition and not _split(values, condition)[0]:
            message = f"no die can meet this condition, so none would be {verb}"
            # Some tools read < as <= and > as >=.
            if condition.comparison in ("<", ">") and condition.number in _ends(values):
                suggestion = f"{self.text[: position + 1]}={self.text[position + 1 :]}"
            else:
                suggestion = as_check(self.text, node.place, condition)
            raise NotationError("ambiguous", message, self.text, position, suggestion)

    def counted(
        self, node: Dice | Group, tally: Tally, values: Runs, fewest: int, most: int
    ) -> Span:
        member = "die" if isinstance(node, Dice) else "member"
        for condition in tally.conditions:
            if not _split(values, condition)[0]:
                message = f"this counts each {member} that matches, and no {member} can"
                suggestion = None
                if not tally.failure:
                    message += "; to test the total, put brackets round it"
                    suggestion = as_check(self.text, node.place, condition)
                position = condition.place.start
                raise NotationError("ambiguous", message, self.text, position, suggestion)
        if tally.failure:
            return whole_numbers(-most, most)
        return whole_numbers(0 if _split(values, tally.success)[1] else fewest, most)

    def held(self, span: Span, position: int) -> Span:
        if span.magnitude > MAX_VALUE:
            message = f"a value here could pass the limit of {MAX_VALUE:,} either side of zero"
            raise self.error("limit", message, position)
        return span

    def error(self, kind: Kind, message: str, position: int) -> NotationError:
        return NotationError(kind, message, self.text, position)


def _after_trigger(modifier: Reroll | Explode, hit: Runs, missed: Runs, faces: range) -> Runs:
    lowest, highest = faces[0], faces[-1]
    if isinstance(modifier, Reroll):
        fresh = {(lowest, highest)}
        if modifier.name == "rr":
            _, fresh = _split(fresh, modifier.trigger(faces))
        return missed | fresh
    if modifier.name != "!!":
        return hit | missed | {(lowest - modifier.penalty, highest - modifier.penalty)}
    low, high = _ends(hit)
    can_sink = lowest < 0 and modifier.trigger(faces).matches(lowest)
    return missed | {(low + lowest * (MAX_DRAWS if can_sink else 1), high + highest * MAX_DRAWS)}


def _split(values: Runs, condition: Condition) -> tuple[Runs, Runs]:
    """The values that match, and those that do not."""
    number = condition.number
    pieces = {
        (a, b)
        for low, high in values
        for a, b in (
            (low, min(high, number - 1)),
            (max(low, number), min(high, number)),
            (max(low, number + 1), high),
        )
        if a <= b
    }
    hit = {piece for piece in pieces if condition.matches(piece[0])}
    return hit, pieces - hit


def _ends(values: Runs) -> tuple[int, int]:
    return min(low for low, _ in values), max(high for _, high in values)
