"""From a syntax tree to its odds. Separate parts of a tree share no dice, so are independent."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from functools import partial

from rollbook.dice.odds.chances import (
    Chances,
    certain,
    mapped,
    mixed,
    paired,
    rest_of_pair,
    settled,
)
from rollbook.dice.odds.pools import total_of_dice
from rollbook.dice.odds.ranks import Kinds, total_of_ranks
from rollbook.dice.odds.result import Odds
from rollbook.dice.odds.sums import added
from rollbook.dice.odds.work import CALL, Work, multiplying
from rollbook.dice.tree import (
    COMPARISONS,
    FUNCTIONS,
    Bracket,
    Call,
    Chain,
    Check,
    Dice,
    Group,
    Labelled,
    Node,
    Number,
    Signed,
    divide,
    kept_ranks,
)
from rollbook.errors import InvalidValueError, shown

# What is missing may move the mean by 1e-10 at most, and be a tenth of a tail at most.
_MEAN_ERROR_ONE_IN = 10**10
_SMALLEST_SCALE = 1_000
_MORE_PRECISION = 32


def odds_of(tree: Node, text: str, bounds: tuple[int, int], budget: int) -> Odds:
    if not isinstance(budget, int) or budget < 1:
        raise InvalidValueError(f"a budget is a whole number of steps from 1, not {shown(budget)}")
    work = Work(text, budget)
    lowest, highest = bounds
    while True:
        weights, denominator, rest = _whole(tree, work)
        rest = rest and (max(rest[0], lowest), min(rest[1], highest))
        chances = settled(weights, denominator, rest)
        scale = max(_SMALLEST_SCALE, -lowest, highest)
        if chances.missing * scale * _MEAN_ERROR_ONE_IN < denominator:
            work.spend(len(weights) * (1 + multiplying(chances.bits, 0)))
            return Odds(chances)
        work.precision += _MORE_PRECISION


def _whole(node: Node, work: Work) -> Chances:
    chances = _chances(node, work)
    is_whole = not chances.handling and all(type(end) is int for end in chances.rest or ())
    return chances if is_whole else mapped(chances, math.floor, work)


def _chances(node: Node, work: Work) -> Chances:
    match node:
        case Number():
            return certain(node.value)
        case Dice():
            return _dice(node, work)
        case Group():
            kinds = _kinds([_whole(member, work) for member in node.members], work)
            ranks = kept_ranks(len(node.members), node.modifiers)
            return total_of_ranks(kinds, ranks, node.tally, work)
        case Bracket() | Labelled():
            return _chances(node.inner, work)
        case Signed():
            return mapped(_chances(node.inner, work), partial(operator.mul, node.factor), work)
        case Call(name="min" | "max"):
            kinds = _kinds([_chances(argument, work) for argument in node.arguments], work)
            rank = 0 if node.name == "min" else len(node.arguments) - 1
            return total_of_ranks(kinds, range(rank, rank + 1), None, work)
        case Call():
            return mapped(_chances(node.arguments[0], work), FUNCTIONS[node.name], work, [0])
        case Chain():
            chances = _chances(node.first, work)
            for step in node.steps:
                chances = _combined(chances, step.symbol, _chances(step.operand, work), work)
            return chances
        case Check():
            margin = _combined(_whole(node.left, work), "-", _whole(node.right, work), work)
            compare = COMPARISONS[node.comparison]
            return mapped(margin, lambda value: int(compare(value, 0)), work, [0])


def _dice(node: Dice, work: Work) -> Chances:
    amounts, sides = _whole(node.amount, work), _whole(node.sides, work)
    work.foresee(len(amounts.weights) * len(sides.weights) * CALL)
    parts = [
        (weight * other, total_of_dice(node, amount, size, work))
        for amount, weight in amounts.weights.items()
        for size, other in sides.weights.items()
    ]
    if len(parts) == 1 and not amounts.rest and not sides.rest:
        return parts[0][1]
    return mixed(parts, amounts.denominator * sides.denominator, work)


def _combined(left: Chances, symbol: str, right: Chances, work: Work) -> Chances:
    if symbol == "-":
        right = mapped(right, operator.neg, work)
    if symbol in "+-":
        return added(left, right, work)
    if symbol == "/":
        work.spend(20 * len(right.weights))
        right = mapped(right, partial(divide, 1), work, turns=None)
    weights = paired(left, right, operator.mul, work)
    rest = rest_of_pair(left, right, operator.mul)
    return settled(weights, left.denominator * right.denominator, rest)


def _kinds(members: Sequence[Chances], work: Work) -> Kinds:
    """Members with the same chances, counted together."""
    work.spend(sum(len(member.weights) * (1 + member.handling) for member in members) * 2)
    distinct = [member for index, member in enumerate(members) if members.index(member) == index]
    return [(member, members.count(member)) for member in distinct]
