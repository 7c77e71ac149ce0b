"""A tree as canonical notation, and a roll as a line of text or of Markdown."""

from __future__ import annotations

import re

from rollbook.dice.evaluate import Die, Evaluation, Member
from rollbook.dice.limits import MAX_DRAWS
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
    Modifier,
    Node,
    Number,
    Reroll,
    Signed,
)
from rollbook.errors import InvalidValueError, shown


def notation(tree: Node) -> str:
    return _Notation().node(tree)


def line(tree: Node, rolled: Evaluation, comment: str | None) -> str:
    return f"{_Line(rolled).node(tree)} = {rolled.total}" + (f" # {comment}" if comment else "")


def markdown(tree: Node, rolled: Evaluation, comment: str | None, limit: int) -> str:
    """As much as fits: every die, then fewer of each term, then none. The total is never cut."""
    total = f"**{rolled.total}**"
    if not isinstance(limit, int) or limit < len(total):
        raise InvalidValueError(
            f"a limit of {shown(limit)} cannot hold the total; use a whole number from {len(total)}"
        )
    note = f" \\# {_Markdown.words(comment)}" if comment else ""
    longest = max(map(len, rolled.members.values()), default=0)
    for most in (MAX_DRAWS, *(most for most in (300, 100, 30, 10, 3) if most < longest)):
        text = f"{_Markdown(rolled, most).node(tree)} = {total}{note}"
        if len(text) <= limit:
            return text
    bare = f"{_Markdown.words(notation(tree))} = {total}"
    shorter = (bare + note, bare, f"... = {total}{note}", f"... = {total}", total)
    return next(text for text in shorter if len(text) <= limit)


class _Notation:
    gap = ""

    def node(self, node: Node) -> str:
        match node:
            case Number():
                return node.text
            case Dice():
                return self.dice(node)
            case Group():
                return f"{{{self.listed(self.members(node))}}}{self.suffixes(node)}"
            case Bracket():
                return f"({self.node(node.inner)})"
            case Labelled():
                return self.node(node.inner) + self.label(node.label)
            case Signed():
                return node.signs + self.node(node.inner)
            case Call():
                return f"{node.name}({self.listed([self.node(each) for each in node.arguments])})"
            case Chain():
                steps = [self.symbol(step.symbol) + self.node(step.operand) for step in node.steps]
                return self.node(node.first) + "".join(steps)
            case Check():
                return self.node(node.left) + self.symbol(node.comparison) + self.node(node.right)

    def dice(self, node: Dice) -> str:
        return f"{self.node(node.amount)}d{self.node(node.sides)}{self.suffixes(node)}"

    def members(self, node: Group) -> list[str]:
        return [self.node(member) for member in node.members]

    def suffixes(self, node: Dice | Group) -> str:
        modifiers = "".join(map(_modifier, node.modifiers))
        count = ""
        if node.tally:
            success, failure = node.tally
            count = f"{success.comparison}{success.number}"
            count += f"f{_condition(failure)}" if failure else ""
        last = node.modifiers[-1] if node.modifiers else None
        # A count straight after a bare ! or ro would be read as its condition.
        count_first = isinstance(last, Reroll | Explode) and last.condition is None
        return (count + modifiers if count_first else modifiers + count) + self.label(node.label)

    def label(self, label: str | None) -> str:
        return f"[{label}]" if label else ""

    def symbol(self, symbol: str) -> str:
        return self.gap + symbol + self.gap

    def listed(self, items: list[str]) -> str:
        return f",{self.gap}".join(items)


class _Line(_Notation):
    gap = " "
    strike = "~"
    star = "*"

    def __init__(self, rolled: Evaluation, most: int = MAX_DRAWS) -> None:
        self.rolled = rolled
        self.most = most
        self.striking = False  # strikes cannot nest

    def dice(self, node: Dice) -> str:
        pool = self.rolled.members[node.place.end]
        items = [self.marked(self.compound(member), member) for member in pool[: self.most]]
        if len(pool) > self.most:
            items.append(f"... {len(pool) - self.most} more")
        return f"{super().dice(node)} ({self.listed(items)})"

    def members(self, node: Group) -> list[str]:
        items = []
        outer = self.striking
        for inner, member in zip(node.members, self.rolled.members[node.place.end], strict=True):
            self.striking = outer or not member.kept
            text = self.node(inner)
            self.striking = outer
            if (member.success or member.failure) and isinstance(inner, Chain | Check):
                text = f"({text})"
            items.append(self.marked(text, member))
        return items

    def compound(self, member: Member) -> str:
        naturals = [die.face - 2 if die.fate else die.face for die in member.dice]
        text = "+".join(map(_die, member.dice, naturals))
        return text if sum(naturals) == member.value else f"{text}->{member.value}"

    def marked(self, text: str, member: Member) -> str:
        text += self.star * member.success + "f" * member.failure
        return text if member.kept or self.striking else self.strike + text + self.strike


class _Markdown(_Line):
    strike = "~~"
    star = "\\*"

    def symbol(self, symbol: str) -> str:
        return super().symbol(symbol.replace("*", self.star))

    def label(self, label: str | None) -> str:
        return self.words(super().label(label))

    @staticmethod
    def words(text: str) -> str:
        """Users' text, unable to format, link or mention. Chat ignores a backslash before @."""
        return re.sub(r"[\\`*_~\[\]<>|#&$:.]", r"\\\g<0>", text).replace("@", "@\u200b")


def _die(die: Die, natural: int) -> str:
    return f"{natural}{'!' * die.exploded}{'r' * die.rerolled}"


def _modifier(modifier: Modifier) -> str:
    if isinstance(modifier, Keep):
        return f"{modifier.name}{modifier.amount}"
    if isinstance(modifier, Clamp):
        return f"{modifier.name}{modifier.bound}"
    return modifier.name + (_condition(modifier.condition) if modifier.condition else "")


def _condition(condition: Condition) -> str:
    bare = condition.comparison == "=" and condition.number >= 0
    return f"{'' if bare else condition.comparison}{condition.number}"
