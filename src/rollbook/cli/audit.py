from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A Rollbook log, one face a line, a table of rolls, or a table of face,count.",
        ),
    ],
    die: Annotated[
        str | None,
        typer.Option(metavar="EXPR", help="What was rolled, such as d20, or 2d6 for its totals."),
    ] = None,
    game: Annotated[
        str | None,
        typer.Option(metavar="MODULE:NAME", help="A log's game, if it is not installed."),
    ] = None,
    mode: Annotated[
        list[str] | None,
        typer.Option(metavar="MODULE:NAME", help="A luck mode of your own that the log uses."),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a .png, .svg or .pdf plot.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Test a log or a record of dice for bias. It exits 0 whatever the verdict."""
    import json

    from rollbook.audit import audit_file
    from rollbook.display.audit import print_audit, progress_bar
    from rollbook.luck.catalogue import mode_class

    if plot is not None:
        from rollbook.display.audit_plot import plot_audit
        from rollbook.display.plots import plot_format

        plot_format(plot)
    modes = [mode_class(name) for name in mode or ()]
    with progress_bar("Auditing") as progress:
        report = audit_file(file, die, game=game, modes=modes, progress=progress)
    if plot is not None:
        plot_audit(report, plot)
    if as_json:
        print(json.dumps(report.to_json()))
    else:
        print_audit(report)
