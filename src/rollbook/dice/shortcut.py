"""The commonest rolls are sums of plain dice, whose total needs no record of each die."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from rollbook.dice.tree import Chain, Dice, Keep, Labelled, Node, Number, Signed, kept_ranks


class PlainSum(NamedTuple):
    constant: int
    terms: tuple[tuple[int, int, int, slice | None], ...]  # sign, sides, amount, ranks kept


def plain_sum(node: Node, sign: int = 1) -> PlainSum | None:
    """None unless `node` only adds and subtracts whole numbers and dice that keep or drop."""
    match node:
        case Number(value=int(value)):
            return PlainSum(sign * value, ())
        case Dice(amount=Number(value=int(amount)), sides=Number(value=int(sides)), tally=None):
            keeps = [modifier for modifier in node.modifiers if isinstance(modifier, Keep)]
            if amount == 0 or len(keeps) < len(node.modifiers):
                return None
            ranks = kept_ranks(amount, keeps)
            kept = slice(ranks.start, ranks.stop) if keeps else None
            return PlainSum(-2 * sign * len(ranks) * node.fate, ((sign, sides, amount, kept),))
        case Labelled():
            return plain_sum(node.inner, sign)
        case Signed():
            return plain_sum(node.inner, sign * node.factor)
        case Chain() if node.steps[0].symbol in "+-":
            parts = [plain_sum(node.first, sign)]
            parts += [plain_sum(s.operand, sign if s.symbol == "+" else -sign) for s in node.steps]
            sums = [part for part in parts if part is not None]
            if len(sums) == len(parts):
                terms = tuple(term for part in sums for term in part.terms)
                return PlainSum(sum(part.constant for part in sums), terms)
    return None


class Replay:
    """A source that gives faces drawn earlier, for when the details are asked for after all."""

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = iter(faces)

    def roll(self, sides: int) -> int:
        return next(self._faces)

    def rolls(self, sides: int, count: int) -> list[int]:
        return list(islice(self._faces, count))
