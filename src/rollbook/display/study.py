"""Studies in the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from rollbook.canonical import Json
from rollbook.display.study_figures import (
    confidence,
    headed_findings,
    p_value,
    percent,
    points,
    ranked,
    wins,
)
from rollbook.display.terminal import new_console
from rollbook.errors import shown
from rollbook.printable import printable

_COLOURS = {"problems": "red", "supported": "green", "unsupported": "yellow", "limits": ""}


def print_study(summary: Json) -> None:
    console, design = new_console(), summary["design"]
    _say(
        console,
        f"{summary['game']['name']}: {design['games']:,} games in {design['blocks']:,} blocks, "
        f"{summary['settings']['design']}, seed {summary['settings']['seed']}"
        f"{', held-out deals' if summary['settings']['held_out'] else ''}",
        "bold",
    )
    rows = [
        (
            name,
            wins(bot["wins"]),
            percent(bot["win_share"]),
            " to ".join(map(percent, bot["interval"])),
        )
        for name, bot in ranked(summary)
    ]
    console.print(_table(("bot", "wins", "win share", f"{confidence(summary)} interval"), rows))
    for key, heading, sentences in headed_findings(summary):
        _say(console, heading, f"bold {_COLOURS[key]}")
        for sentence in sentences:
            _say(console, f"  {sentence}")
    if summary["failures"]:
        first = summary["failures"][0]
        _say(console, f"The first to fail was game {first['number']}: {first['error']}")


def print_replay(replayed: Json) -> None:
    console = new_console()
    played = f"{replayed['games']:,} of {replayed['games_in_file']:,} games played again"
    if replayed["same"]:
        _say(console, f"{played}: the same in every field but the timings.")
    else:
        _say(console, f"{played}: {replayed['different_games']:,} differ.", "bold red")
    for game in replayed["differences"]:
        for name, values in game["fields"].items():
            was, now = shown(values["saved"]), shown(values["now"])
            _say(console, f"  game {game['number']}: {name} was {was}, and is now {now}")
    if replayed["same_sources"]:
        _say(console, "The sources are the same.")
    else:
        _say(console, f"The sources differ: {', '.join(replayed['changed_sources'])}")
    if failure := replayed["failure"]:
        _say(console, f"The game ends in {failure['status']}: {failure['error']}", "bold red")
        for line in (failure["traceback"] or "").splitlines():
            print(printable(line))
    elif replayed["incomplete_games"]:
        _say(console, f"{replayed['incomplete_games']:,} of them did not complete.", "bold red")


def print_comparison(comparison: Json) -> None:
    console = new_console()
    _say(console, f"Paired on {comparison['games']:,} games of the same deals", "bold")
    rows = [
        (
            " → ".join(dict.fromkeys((bot["before"], bot["after"]))),
            percent(bot["win_share_before"]),
            percent(bot["win_share_after"]),
            points(bot["change"]),
            p_value(bot["p_value"]),
            bot["verdict"],
        )
        for bot in comparison["bots"]
    ]
    console.print(_table(("bot", "before", "after", "points", "p", "now"), rows))
    for kind in ("settings", "sources"):
        _say(console, f"Changed {kind}: {', '.join(comparison[f'changed_{kind}']) or 'none'}")
    for sentence in comparison["limits"]:
        _say(console, sentence)


def _say(console: Console, text: str, style: str = "") -> None:
    console.print(Text(printable(text), style), soft_wrap=not console.is_terminal)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    first = Column(headings[0], overflow="fold")
    rest = (Column(heading, justify="right", no_wrap=True) for heading in headings[1:])
    table = Table(first, *rest, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    return table
