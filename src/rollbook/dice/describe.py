"""Says in words how a piece of notation was read."""

from __future__ import annotations

from rollbook.dice.tree import (
    Bracket,
    Call,
    Chain,
    Check,
    Clamp,
    Condition,
    Dice,
    Group,
    Keep,
    Labelled,
    Modifier,
    Node,
    Number,
    Reroll,
    Signed,
)
from rollbook.phrases import listed

_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_CHECKS = {"=": "exactly", "<": "under", "<=": "at most", ">": "over", ">=": "at least"}
_CONDITIONS = {"=": "{}", "<": "under {}", "<=": "{} or less", ">": "over {}", ">=": "{} or more"}
_FUNCTIONS = {
    "floor": "{} rounded down",
    "ceil": "{} rounded up",
    "round": "{} rounded to the nearest, halves up",
    "abs": "the absolute value of {}",
    "min": "the lowest of {}",
    "max": "the highest of {}",
}
_TRIGGERS = {
    "ro": "rerolling once on {}",
    "rr": "rerolling on {} until it stops",
    "!": "exploding on {}",
    "!!": "exploding on {} into the same die",
    "!p": "exploding on {} with 1 off each extra die",
    "!o": "exploding once on {}",
}


def describe(tree: Node) -> str:
    words = _whole(tree)
    return f"{words[0].upper()}{words[1:]}."


def _whole(node: Node) -> str:
    """Words for a place where a fraction is floored."""
    return _words(node) + (", rounded down" if _may_be_fraction(node) else "")


def _words(node: Node) -> str:
    match node:
        case Number():
            return node.text
        case Dice():
            return _with_suffixes(_dice(node), node)
        case Group():
            members = [_part(member, whole=True) for member in node.members]
            return _with_suffixes(f"the totals of {listed(members, most=None)}", node)
        case Bracket():
            return _words(node.inner)
        case Labelled():
            return f"{_part(node.inner)} [{node.label}]"
        case Signed():
            return f"minus {_part(node.inner)}" if node.factor < 0 else _words(node.inner)
        case Call():
            arguments = [_part(each) for each in node.arguments]
            return _FUNCTIONS[node.name].format(listed(arguments, most=None))
        case Chain():
            steps = [f" {_OPERATORS[step.symbol]} {_part(step.operand)}" for step in node.steps]
            return _part(node.first) + "".join(steps)
        case Check():
            left, right = _part(node.left, whole=True), _part(node.right, whole=True)
            return f"1 if the total of {left} is {_CHECKS[node.comparison]} {right}, otherwise 0"


def _part(node: Node, *, whole: bool = False) -> str:
    """Words for a part of something larger, in brackets unless they cannot be misread."""
    words = _whole(node) if whole else _words(node)
    return words if _is_simple(node) and "," not in words else f"({words})"


def _is_simple(node: Node) -> bool:
    if isinstance(node, Bracket | Signed):
        return _is_simple(node.inner)
    return isinstance(node, Number | Dice | Labelled)


def _dice(node: Dice) -> str:
    noun = "die" if node.amount == Number(1, "1") else "dice"
    amount = _part(node.amount, whole=True)
    if node.fate:
        return f"{amount} Fate {noun}"
    if isinstance(node.sides, Number):
        return f"{amount} {noun} of {node.sides.value} side{'s' * (node.sides.value != 1)}"
    return f"{amount} {noun} of ({_whole(node.sides)}) sides"


def _with_suffixes(words: str, node: Dice | Group) -> str:
    clauses = [_modifier(modifier, node) for modifier in node.modifiers]
    if node.tally:
        success, failure = node.tally
        less = f" less those that are {_condition(failure)}" if failure else ""
        clauses.append(f"counting those that are {_condition(success)}{less}")
    label = f" [{node.label}]" if node.label else ""
    return words + label + (", " + ", then ".join(clauses) if clauses else "")


def _modifier(modifier: Modifier, node: Dice | Group) -> str:
    if isinstance(modifier, Keep):
        verb = "keeping" if modifier.name[0] == "k" else "dropping"
        end = "highest" if modifier.name[1] == "h" else "lowest"
        return f"{verb} the {end}" + (f" {modifier.amount}" if modifier.amount != 1 else "")
    if isinstance(modifier, Clamp):
        limit = "at least" if modifier.name == "min" else "at most"
        return f"making each {limit} {modifier.bound}"
    if modifier.condition:
        faces = _condition(modifier.condition)
    elif isinstance(node, Dice) and isinstance(node.sides, Number):
        faces = _condition(modifier.trigger(node.faces(int(node.sides.value))))
    else:
        faces = "1" if isinstance(modifier, Reroll) else "the top face"
    return _TRIGGERS[modifier.name].format(faces)


def _condition(condition: Condition) -> str:
    return _CONDITIONS[condition.comparison].format(condition.number)


def _may_be_fraction(node: Node) -> bool:
    match node:
        case Number():
            return node.value.denominator != 1
        case Bracket() | Labelled() | Signed():
            return _may_be_fraction(node.inner)
        case Call(name="abs" | "min" | "max"):
            return any(map(_may_be_fraction, node.arguments))
        case Chain():
            return _may_be_fraction(node.first) or any(
                step.symbol == "/" or _may_be_fraction(step.operand) for step in node.steps
            )
    return False
