"""Refuses a count that could as well be read as a check of the total."""

from __future__ import annotations

from rollbook.dice.errors import NotationError, blanked
from rollbook.dice.tree import (
    Bracket,
    Chain,
    Check,
    Condition,
    Dice,
    Explode,
    Group,
    Keep,
    Labelled,
    Node,
    Number,
    Place,
    Signed,
)


def refuse_loose_counts(node: Node, text: str, place: Place) -> None:
    """`node` is all that stands between one pair of brackets or commas."""
    only_counts_so_far = True
    for side in (node.left, node.right) if isinstance(node, Check) else (node,):
        operands = _operands(side)
        for index, (operand, signed) in enumerate(operands):
            if isinstance(operand, Dice | Group) and operand.tally:
                success = operand.tally.success
                if not only_counts_so_far or (signed and index == 0):
                    as_total = as_check(text, Place(place.start, operand.place.end), success)
                    raise _two_readings(text, operand, success, as_total)
                if index + 1 < len(operands) and _is_one_die(operand):
                    target = success.place.start + 1
                    target += text[target] in "=＝"
                    as_total = _bracketed(text, Place(target, place.end))
                    raise _two_readings(text, operand, success, as_total)
            only_counts_so_far = only_counts_so_far and _is_counted(operand)


def as_check(text: str, place: Place, condition: Condition) -> str:
    """`text`, with `condition` moved out of `place` to test its total."""
    start, end = condition.place
    inside = (text[place.start : start] + text[end : place.end]).strip()
    return f"{text[: place.start]}({inside}){text[start:end]}{text[place.end :]}"


def _two_readings(
    text: str, term: Dice | Group, success: Condition, as_total: str
) -> NotationError:
    as_count = _bracketed(text, term.place)
    if term.tally and term.tally.failure:
        message, suggestion = "a count amid arithmetic needs brackets round it", as_count
    else:
        message = (
            f"this could test a total, {blanked(as_total).strip()}, "
            f"or count dice, {blanked(as_count).strip()}; add the brackets that you mean"
        )
        suggestion = as_total
    return NotationError("ambiguous", message, text, success.place.start, suggestion)


def _bracketed(text: str, place: Place) -> str:
    start, end = place
    return f"{text[:start]}({text[start:end].strip()}){text[end:]}"


def _operands(node: Node, signed: bool = False) -> list[tuple[Node, bool]]:
    """The terms of some arithmetic, left to right, and whether each has a minus sign of its own."""
    if isinstance(node, Chain):
        parts = (node.first, *(step.operand for step in node.steps))
        return [operand for part in parts for operand in _operands(part)]
    if isinstance(node, Signed):
        return _operands(node.inner, node.factor < 0)
    return [(node, signed)]


def _is_counted(node: Node) -> bool:
    if isinstance(node, Bracket | Labelled):
        return all(_is_counted(operand) for operand, _ in _operands(node.inner))
    return isinstance(node, Dice | Group) and node.tally is not None


def _is_one_die(term: Dice | Group) -> bool:
    """One die is rolled, or one is kept, as in `2d20kh1`."""
    many = 1 << 60
    if isinstance(term, Group):
        size = len(term.members)
    else:
        size = int(term.amount.value) if isinstance(term.amount, Number) else many
    if size == 1:
        return True
    for modifier in term.modifiers:
        if isinstance(modifier, Keep):
            size = modifier.left_of(size)
        elif isinstance(modifier, Explode) and modifier.name != "!!":
            size = many
    return size == 1
