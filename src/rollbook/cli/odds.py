from __future__ import annotations

import itertools
from pathlib import Path
from typing import Annotated

import typer

from rollbook.cli.roll import refuse_unknown_options
from rollbook.dice import DEFAULT_BUDGET, Expression, NotationError, parse
from rollbook.errors import InvalidValueError, shown

CONTEXT_SETTINGS = {"ignore_unknown_options": True}  # so that -1d4 is notation


def command(
    texts: Annotated[
        list[str],
        typer.Argument(
            metavar="EXPR...",
            callback=refuse_unknown_options,
            help="Dice notation. Give several to compare them, each in quotes.",
        ),
    ],
    at_least: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Also give the chance of N or more.")
    ] = None,
    at_most: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Also give the chance of N or less.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a .png, .svg or .pdf plot.")
    ] = None,
    budget: Annotated[
        int, typer.Option(metavar="STEPS", min=1, help="The work allowed for each expression.")
    ] = DEFAULT_BUDGET,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show the exact odds of dice notation with Pure dice."""
    from rollbook.display.odds import Questions, print_odds, print_odds_as_json

    expressions = _expressions(texts)
    compared = [(expression, expression.odds(budget=budget)) for expression in expressions]
    if plot is not None:
        from rollbook.display.odds_plot import plot_odds

        plot_odds(compared, plot)
    questions = Questions(at_least or [], at_most or [])
    (print_odds_as_json if as_json else print_odds)(compared, questions)


def _expressions(words: list[str]) -> list[Expression]:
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
