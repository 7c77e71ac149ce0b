"""Dice notation as a shell hands it over: in words, of which some start with a minus sign."""

from __future__ import annotations

import itertools
import re
from typing import Any

import typer

from rollbook.dice import Expression, NotationError, parse
from rollbook.errors import InvalidValueError, shown


def notation_argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, callback=_refuse_unknown_options, help=help)


def expressions_in(words: list[str]) -> list[Expression]:
    """One for each word, unless the shell has split one up. Two readings are refused."""
    try:
        expressions = [parse(word) for word in words]
    except NotationError as error:
        if whole := _joined(words):
            return [whole]
        if len(words) > 1 and error.kind == "syntax":
            raise InvalidValueError(f"{error}\nPut each expression in quotes of its own.") from None
        raise
    for (left, right), second in zip(itertools.pairwise(words), expressions[1:], strict=True):
        if _joined([left, right.partition("#")[0]]):
            raise InvalidValueError(
                f"{shown(left)} and {shown(right)} could be one expression or two. For one, put it "
                f"in quotes: {shown(f'{left} {right}')}. To compare them, write the second as "
                f"{shown(f'({second})')}"
            )
    return expressions


def _joined(words: list[str]) -> Expression | None:
    if any("#" in word for word in words[:-1]):  # a comment would swallow the rest
        return None
    try:
        return parse(" ".join(words))
    except NotationError:
        return None


def _refuse_unknown_options(words: list[str]) -> list[str]:
    """Tells a mistyped option from notation that starts with a minus sign."""
    for word in words:
        if re.fullmatch(r"--[a-z][a-z-]+(=.*)?|-[a-z]", word):
            raise InvalidValueError(f"there is no option {shown(word)}; --help lists them")
    return words
