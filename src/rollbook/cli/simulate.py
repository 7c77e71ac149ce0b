from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from rollbook.cli.roll import refuse_unknown_options

CONTEXT_SETTINGS = {"ignore_unknown_options": True}  # so that -1d4 is notation


def command(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="EXPR", callback=refuse_unknown_options, help="Dice notation, such as d20."
        ),
    ],
    mode: Annotated[
        list[str] | None,
        typer.Option(
            metavar="M",
            help="pure, bag, mercy, steady_eddie, the_prodigy, old_reliable, cinematic or "
            "MODULE:NAME. Repeat it to compare. By default, the first six.",
        ),
    ] = None,
    rolls: Annotated[int, typer.Option(metavar="N", min=1, help="Rolls under each mode.")] = 10_000,
    seed: Annotated[
        str | None, typer.Option(metavar="S", help="Any text. By default, a fresh one.")
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a .png, .svg or .pdf plot.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show what each luck mode does to dice notation, side by side on one seed."""
    import json

    from rollbook.audit.simulation import EVERY_KIND_OF_LUCK, simulate
    from rollbook.display.audit import progress_bar
    from rollbook.display.simulation import print_simulation

    if plot is not None:
        from rollbook.display.plots import plot_format
        from rollbook.display.simulation_plot import plot_simulation

        plot_format(plot)
    modes = mode or EVERY_KIND_OF_LUCK
    with progress_bar("Rolling") as progress:
        simulation = simulate(" ".join(words), modes, rolls, seed, progress=progress)
    if plot is not None:
        plot_simulation(simulation, plot)
    if as_json:
        print(json.dumps(simulation.to_json()))
    else:
        print_simulation(simulation)
