"""Notation that has been read and checked, and the result of rolling it."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from rollbook.dice import render
from rollbook.dice.bounds import bounds_of
from rollbook.dice.describe import describe
from rollbook.dice.errors import NotationError
from rollbook.dice.evaluate import DiceSource, Die, Evaluation
from rollbook.dice.limits import DEFAULT_BUDGET
from rollbook.dice.parser import read
from rollbook.dice.shortcut import Replay, plain_sum
from rollbook.dice.tokens import tokenize
from rollbook.errors import InvalidTypeError, shown

if TYPE_CHECKING:
    from rollbook.dice.odds import Odds

_EXPRESSIONS_REMEMBERED = 512
_MENDS_IN_A_SUGGESTION = 4


def parse(text: str) -> Expression:
    """Read dice notation, such as `4d6kh3`, or raise `NotationError`."""
    if not isinstance(text, str):
        raise InvalidTypeError(f'dice notation is text, such as "2d6+1", not {shown(text)}')
    return _parse(text)


def roll(text: str, source: DiceSource) -> Roll:
    """Roll dice notation, drawing every die from `source`."""
    return parse(text).roll(source)


class Expression:
    """What `parse` returns. `str()` gives its canonical text, which leaves out the comment."""

    def __init__(self, text: str) -> None:
        self._typed = text
        self._tree, self._comment = read(text)
        self._bounds = bounds_of(self._tree, text)
        self._plain_sum = plain_sum(self._tree)

    @property
    def comment(self) -> str | None:
        """What followed a #, if anything did."""
        return self._comment

    def roll(self, source: DiceSource) -> Roll:
        """Roll it once, drawing every die from `source`."""
        try:
            draw = source.rolls
        except AttributeError:
            raise InvalidTypeError(
                f"dice cannot be drawn from a {type(source).__name__}; "
                'pass a source such as service.game("my-game")("combat")'
            ) from None
        if self._plain_sum is None:
            evaluation = Evaluation(self._tree, self._typed, source)
            return Roll(self, evaluation.total, evaluation)
        total, terms = self._plain_sum
        drawn: list[int] = []
        for sign, sides, amount, kept in terms:
            faces = draw(sides, amount)
            drawn += faces
            total += sign * sum(faces if kept is None else sorted(faces)[kept])
        return Roll(self, total, drawn)

    def odds(self, *, budget: int = DEFAULT_BUDGET) -> Odds:
        """The exact odds with Pure dice, or `OddsBudgetError` if they take over `budget` steps."""
        from rollbook.dice.odds import odds_of

        return odds_of(self._tree, self._typed, self._bounds, budget)

    def describe(self) -> str:
        """A sentence that says how the notation was read."""
        return describe(self._tree)

    @cached_property
    def _canonical(self) -> str:
        text = render.notation(self._tree)
        try:
            if text == self._typed or render.notation(read(text)[0]) == text:
                return text
        except NotationError:
            pass
        # Spelling d6 as 1d6 can take a text past the limit of length, and it must parse again.
        tokens, _ = tokenize(self._typed)
        return "".join(
            self._typed[token.start : token.end] + (f"[{token.label}]" if token.label else "")
            for token in tokens
        )

    def __str__(self) -> str:
        return self._canonical

    def __repr__(self) -> str:
        return f"<Expression {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self._canonical == other._canonical

    def __hash__(self) -> int:
        return hash(self._canonical)


class Roll:
    """One roll of an expression. `str()` gives a line that shows every die."""

    __slots__ = ("_record", "expression", "total")

    def __init__(self, expression: Expression, total: int, record: Evaluation | list[int]) -> None:
        self.expression = expression
        self.total = total
        self._record = record

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die that was drawn, in pool order."""
        return tuple(self._evaluation().dice)

    def markdown(self, limit: int = 2_000) -> str:
        """The line as Markdown of at most `limit` characters. The total is always in it."""
        expression = self.expression
        return render.markdown(expression._tree, self._evaluation(), expression.comment, limit)

    def to_json(self) -> dict[str, Any]:
        return {
            "expression": str(self.expression),
            "total": self.total,
            "text": str(self),
            "comment": self.expression.comment,
            "dice": [die.to_json() for die in self.dice],
        }

    def _evaluation(self) -> Evaluation:
        if isinstance(self._record, list):
            expression = self.expression
            self._record = Evaluation(expression._tree, expression._typed, Replay(self._record))
        return self._record

    def __int__(self) -> int:
        return self.total

    def __str__(self) -> str:
        return render.line(self.expression._tree, self._evaluation(), self.expression.comment)

    def __repr__(self) -> str:
        return f"<Roll {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Roll) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash((self.expression, self.total))


@lru_cache(maxsize=_EXPRESSIONS_REMEMBERED)
def _parse(text: str) -> Expression:
    try:
        return Expression(text)
    except NotationError as error:
        suggestion = _accepted(error.suggestion)
        raise NotationError(error.kind, error.message, text, error.position, suggestion) from None


def _accepted(guess: str | None) -> str | None:
    """`guess`, mended further if it has other faults, or None if it cannot be made to parse."""
    for _ in range(_MENDS_IN_A_SUGGESTION):
        if guess is None:
            break
        try:
            Expression(guess)
        except NotationError as error:
            guess = error.suggestion
        else:
            return " ".join(guess.split())
    return None
