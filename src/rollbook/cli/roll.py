from __future__ import annotations

import re
from typing import Annotated

import typer

from rollbook.errors import InvalidValueError, shown

CONTEXT_SETTINGS = {"ignore_unknown_options": True}  # so that -1d4 is notation
MAX_TIMES = 1_000_000


def refuse_unknown_options(words: list[str]) -> list[str]:
    """Tells a mistyped option from notation that starts with a minus sign."""
    for word in words:
        if re.fullmatch(r"--[a-z][a-z-]+(=.*)?|-[a-z]", word):
            raise InvalidValueError(f"there is no option {shown(word)}; --help lists them")
    return words


def command(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="EXPR",
            callback=refuse_unknown_options,
            help="Dice notation, such as 4d6kh3. Quote it if it has > < ! * # or brackets.",
        ),
    ],
    seed: Annotated[
        str | None, typer.Option(metavar="S", help="Any text. By default, a fresh one.")
    ] = None,
    mode: Annotated[
        str, typer.Option(metavar="M", help="pure, bag, mercy, cinematic or MODULE:NAME.")
    ] = "pure",
    times: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_TIMES, help="Roll this many times.")
    ] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Roll dice, and show the seed that repeats the roll."""
    from rollbook.dice import parse
    from rollbook.display.rolls import print_rolls, print_rolls_as_json
    from rollbook.service import RandomnessService

    expression = parse(" ".join(words))
    service = RandomnessService(seed, mode=mode)
    source = service.game("roll")("dice")
    rolls = (expression.roll(source) for _ in range(times))
    (print_rolls_as_json if as_json else print_rolls)(rolls, service.root_seed, source.mode)
