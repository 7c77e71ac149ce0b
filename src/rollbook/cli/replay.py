from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rollbook.errors import InvalidValueError


def command(
    log: Annotated[Path, typer.Argument(help="A game's log, or the study.json of a study.")],
    game: Annotated[
        str | None,
        typer.Option(metavar="MODULE:NAME", help="The game's class, if it is not installed."),
    ] = None,
    mode: Annotated[
        list[str] | None,
        typer.Option(metavar="MODULE:NAME", help="A luck mode of your own that the log uses."),
    ] = None,
    actions: Annotated[
        bool, typer.Option("--actions", help="List each action with its outcome.")
    ] = False,
    shrink: Annotated[
        bool, typer.Option("--shrink", help="Cut a crash down, and print a pytest test for it.")
    ] = False,
    games: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Replay only a study's first N games.")
    ] = None,
    trust: Annotated[
        bool, typer.Option("--trust", help="Run the modules or the command that a study names.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Play a log or a study again, and check that it gives what it says."""
    from rollbook.calibrate import is_study

    if is_study(log):
        from rollbook.cli.replay_study import run

        _refuse("a study", {"--mode": mode, "--actions": actions, "--shrink": shrink})
        status = run(log, games=games, game=game, trust=trust, as_json=as_json)
    else:
        from rollbook.play.review import review

        _refuse("a log", {"--games": games, "--trust": trust})
        status = review(
            log,
            game=game,
            modes=mode or (),
            list_actions=actions,
            shrink_crash=shrink,
            as_json=as_json,
        )
    raise typer.Exit(status)


def _refuse(kind: str, flags: dict[str, object]) -> None:
    for flag, given in flags.items():
        if given:
            raise InvalidValueError(f"{flag} does not apply to {kind}; leave it out")
