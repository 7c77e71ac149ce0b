from __future__ import annotations

from typing import Annotated

import typer

from rollbook.cli.notation import expressions_in, notation_argument
from rollbook.cli.parameters import AsJson, Plot
from rollbook.dice.limits import DEFAULT_BUDGET


def command(
    words: Annotated[
        list[str],
        notation_argument(
            "EXPR...", "Dice notation. Give several to compare them, each in quotes."
        ),
    ],
    at_least: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Also give the chance of N or more.")
    ] = None,
    at_most: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Also give the chance of N or less.")
    ] = None,
    plot: Plot = None,
    budget: Annotated[
        int, typer.Option(metavar="STEPS", min=1, help="The work allowed for each expression.")
    ] = DEFAULT_BUDGET,
    as_json: AsJson = False,
) -> None:
    """Show the exact odds of dice notation with Pure dice."""
    from rollbook.display.odds import Questions, print_odds, print_odds_as_json

    expressions = expressions_in(words)
    compared = [(expression, expression.odds(budget=budget)) for expression in expressions]
    if plot is not None:
        from rollbook.display.odds_plot import plot_odds

        plot_odds(compared, plot)
    questions = Questions(at_least or [], at_most or [])
    (print_odds_as_json if as_json else print_odds)(compared, questions)
