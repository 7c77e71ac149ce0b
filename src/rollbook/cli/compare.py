from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

import typer

from rollbook.cli.parameters import AsJson


def command(
    before: Annotated[Path, typer.Argument(help="The study.json from before, or its folder.")],
    after: Annotated[Path, typer.Argument(help="The study.json from after, or its folder.")],
    as_json: AsJson = False,
) -> None:
    """Compare two studies of the same deals, before and after a change."""
    from rollbook.calibrate.comparing import compare_studies
    from rollbook.display.study import print_comparison

    comparison = compare_studies(before, after)
    if as_json:
        print(json.dumps(comparison, indent=2))
    else:
        print_comparison(comparison)
