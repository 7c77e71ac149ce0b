"""`rollbook check`."""

from __future__ import annotations

import contextlib
import json
import sys
from typing import Annotated, Any

import typer


def command(
    game: Annotated[str, typer.Argument(help="An installed game, or yours as module:Name.")],
    seats: Annotated[
        int | None, typer.Option(help="Without it: the game's usual number.", show_default=False)
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(help="Without it: until 1,000 actions or 50 games.", show_default=False),
    ] = None,
    max_actions: Annotated[
        int | None,
        typer.Option(
            help="Leave a game after this many. Without it: 1,000, or 6,000 for a playthrough.",
            show_default=False,
        ),
    ] = None,
    seed: Annotated[str, typer.Option(help="Each game's seed follows from this.")] = "0",
    bot: Annotated[str, typer.Option(help="Plays every seat: a name, or module:name.")] = "random",
    mode: Annotated[str, typer.Option(help="The luck mode.")] = "pure",
    write_out: Annotated[
        bool, typer.Option("--playthrough", help="Print one game as text to commit, and no checks.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Play seeded games to show that they replay, mutate nothing and keep their secrets."""
    from rollbook.checks import CheckError, check, playthrough

    how: dict[str, Any] = {"seats": seats, "max_actions": max_actions, "bot": bot, "mode": mode}
    with contextlib.redirect_stdout(sys.stderr):  # what a game prints is not our result
        text = playthrough(game, seed=seed, **how) if write_out else None
        try:
            report = None if text else check(game, games=games, seed=seed, **how)
        except CheckError as error:
            report = error.report
    if report is None:
        print(json.dumps(text) + "\n" if as_json else text, end="")
        return
    print(json.dumps(report.to_json(), indent=2) if as_json else report)
    raise typer.Exit(1 if report.fault else 0)
