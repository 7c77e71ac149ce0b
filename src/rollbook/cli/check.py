"""`rollbook check`."""

from __future__ import annotations

import contextlib
import json
import sys
from typing import Annotated, Any

import typer

_USUAL = {"bot": "random", "mode": "pure"}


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
    seed: Annotated[
        str, typer.Option(help="Each game's seed follows from this. A fault's seed repeats it.")
    ] = "0",
    option: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Set one of the game's options, to JSON or text."),
    ] = None,
    bot: Annotated[str, typer.Option(help="Plays every seat: a name, or module:name.")] = _USUAL[
        "bot"
    ],
    mode: Annotated[str, typer.Option(help="The luck mode.")] = _USUAL["mode"],
    write_out: Annotated[
        bool, typer.Option("--playthrough", help="Print one game as text to commit, and no checks.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Play seeded games to show that they replay, mutate nothing and keep their secrets."""
    from rollbook.checks import CheckError, check, playthrough
    from rollbook.engine import create_game
    from rollbook.engine.options import parse_options
    from rollbook.play.recording import Recorder
    from rollbook.shell import command_line

    how: dict[str, Any] = {"seats": seats, "max_actions": max_actions, "bot": bot, "mode": mode}
    recorder, log, again = Recorder(None, game, mode), None, None
    with contextlib.redirect_stdout(sys.stderr):  # what a game prints is not our result
        rules = create_game(game, parse_options(option or ()))
        text = playthrough(rules, seed=seed, **how) if write_out else None
        try:
            report = None if text else check(rules, games=games, seed=seed, **how)
        except CheckError as error:
            report = error.report
            log = recorder.save_failure(rules.name, error.log) if error.log else None
    if report is None:
        print(json.dumps(text) + "\n" if as_json else text, end="")
        return
    if report.fault:
        flags = [
            f"--{name.replace('_', '-')}={value}"
            for name, value in how.items()
            if value not in (None, _USUAL.get(name))
        ]
        flags += [f"--option={each}" for each in option or ()]
        again = command_line("check", game, f"--seed={report.fault.seed}", "--games=1", *flags)
    if as_json:
        print(json.dumps(report.to_json() | {"repeat": again, "log": log and str(log)}, indent=2))
    else:
        print(report)
        if again:
            print(f"\nCheck that game alone: {again}")
        if log:
            print(recorder.replay_advice(log))
    raise typer.Exit(1 if report.fault else 0)
