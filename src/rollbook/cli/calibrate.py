from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from rollbook.cli.parameters import GameOptions


def _flag(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def command(
    target: Annotated[
        str, typer.Argument(metavar="GAME|study.toml", help="A name, module:Name, or a file.")
    ],
    bots: Annotated[str | None, _flag(help="The bots to compare.", metavar="A,B")] = None,
    games: Annotated[int | None, _flag(help="Rounded up to whole blocks. Usually 1,000.")] = None,
    seed: Annotated[str | None, _flag(help="Decides the deals. Usually 1.")] = None,
    design: Annotated[str | None, _flag(help="balanced (the usual one) or cyclic.")] = None,
    held_out: Annotated[
        bool | None, _flag(help="Play the deals that are kept apart from tuning.")
    ] = None,
    seats: Annotated[int | None, _flag(help="Usually the game's own number.")] = None,
    factors: Annotated[
        str | None, _flag(help="Which of the game's factors to vary. Usually all.", metavar="A,B")
    ] = None,
    options: GameOptions = None,
    mode: Annotated[str | None, _flag(help="The luck mode. Usually pure.")] = None,
    max_actions: Annotated[int | None, _flag(help="For one game. Usually 6,000.")] = None,
    timeout: Annotated[float | None, _flag(help="Seconds for one game. Usually 300.")] = None,
    alpha: Annotated[
        float | None, _flag(help="The accepted chance of any false order. Usually 0.05.")
    ] = None,
    margin: Annotated[
        float | None, _flag(help="Win shares this close, such as 0.02, are equivalent.")
    ] = None,
    stop_early: Annotated[bool | None, _flag(help="Stop once every pair is decided.")] = None,
    jobs: Annotated[int | None, _flag(help="Worker processes. Usually one a core.")] = None,
    scheduler: Annotated[
        str | None, _flag(help="Play on this Dask scheduler's workers.", metavar="ADDRESS")
    ] = None,
    out: Annotated[
        Path | None,
        _flag(help="Write study.json and the reports here, and resume from here.", metavar="DIR"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print study.json.")] = False,
) -> None:
    """Find out which bots are stronger, from balanced, paired games."""
    from rollbook.calibrate.errors import SourcesDifferError
    from rollbook.calibrate.loading import load_study
    from rollbook.calibrate.running import run_study
    from rollbook.display.progress import StudyProgress
    from rollbook.display.study import print_study

    study, repeat = load_study(
        target,
        bots=bots,
        games=games,
        seed=seed,
        design=design,
        held_out=held_out,
        seats=seats,
        factors=factors,
        options=options or None,
        mode=mode,
        max_actions=max_actions,
        timeout=timeout,
        alpha=alpha,
        margin=margin,
        stop_early=stop_early,
    )
    with StudyProgress(bar=not (as_json and sys.stdout.isatty())) as progress:
        try:
            finished = run_study(
                study,
                command=repeat,
                out=out,
                jobs=jobs,
                scheduler=scheduler,
                copy_to=sys.stdout if as_json else None,
                note=progress.note,
                progress=progress.show,
            )
        except SourcesDifferError as error:
            progress.note(f"rollbook: {error}")
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            resume = "Run the same command to resume." if out else "With --out, it could resume."
            progress.note(f"Stopped. {resume}")
            raise typer.Exit(130) from None
    if not as_json:
        print_study(finished.summary)
    if finished.failures is not None:
        progress.note(f"Each game that did not complete has a log in {finished.failures}")
    if out is not None:
        progress.note(f"Wrote study.json, report.md and report.html in {out}")
    raise typer.Exit(0 if finished.sound else 1)
