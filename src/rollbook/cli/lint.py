from __future__ import annotations

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rollbook.phrases import counted


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Files or folders. Without any: the gameplay trees named in pyproject.toml.",
            show_default=False,
        ),
    ] = None,
    style: Annotated[Format, typer.Option("--format", help="How to print findings.")] = Format.TEXT,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    gameplay_only: Annotated[
        bool, typer.Option("--gameplay-only", help="Pass over files outside the gameplay trees.")
    ] = False,
) -> None:
    """Find randomness, clocks and orderings that no seed controls. Runs none of the code."""
    from rollbook.lint import lint_paths
    from rollbook.lint.report import exit_status, lines_of

    findings = lint_paths(*paths or [], gameplay_only=gameplay_only)
    for line in lines_of(findings, Format.JSON if as_json else style):
        print(line)
    print(f"{counted(len(findings), 'finding')}." if findings else "No findings.", file=sys.stderr)
    raise typer.Exit(exit_status(findings))
