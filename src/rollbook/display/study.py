"""Studies in the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Self

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from rollbook.canonical import Json
from rollbook.errors import shown
from rollbook.printable import printable

FINDINGS = {
    "problems": "Problems",
    "supported": "What this study supports",
    "unsupported": "What it does not",
    "limits": "Bear in mind",
}
_COLOURS = {"problems": "red", "supported": "green", "unsupported": "yellow", "limits": ""}
_LEADERS_SHOWN = 6


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}"


def p_value(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else f"{p:.2g}"


def wins(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def confidence(summary: Json) -> str:
    return f"{100 * (1 - summary['settings']['alpha']):.6g}%"


def ranked(summary: Json) -> list[tuple[str, Json]]:
    """Each bot's name and results, most wins first."""
    return sorted(summary["bots"].items(), key=lambda item: -item[1]["wins"])


class StudyProgress:
    """A bar with the standings so far. Where standard error is a file, a line for each tenth."""

    def __init__(self, *, bar: bool = True) -> None:
        self._console = Console(stderr=True)
        self._bar = Progress(
            BarColumn(bar_width=16),
            MofNCompleteColumn(table_column=Column(no_wrap=True)),
            TimeRemainingColumn(),
            TextColumn("{task.description}", markup=False, table_column=Column(ratio=1)),
            console=self._console,
            expand=True,
            transient=True,
            refresh_per_second=4,
            redirect_stdout=False,
            disable=not (bar and self._console.is_interactive),
        )
        self._task = self._bar.add_task("checking that games repeat", total=None)
        self._tenths = 0

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()

    def note(self, text: str) -> None:
        self._console.print(Text(printable(text)), soft_wrap=True)

    def show(self, games: int, planned: int, shares: Mapping[str, float]) -> None:
        leaders = sorted(shares.items(), key=lambda item: -item[1])[:_LEADERS_SHOWN]
        standings = (
            "  ".join(f"{name} {percent(share)}" for name, share in leaders) if games else ""
        )
        self._bar.update(self._task, completed=games, total=planned, description=standings)
        if self._bar.disable and (tenths := 10 * games // planned) > self._tenths:
            self._tenths = tenths
            self.note(f"{games:,}/{planned:,} games  {standings}")


def print_study(summary: Json) -> None:
    console, design = Console(), summary["design"]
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
    for key, heading in FINDINGS.items():
        if summary["findings"][key]:
            _say(console, heading, f"bold {_COLOURS[key]}")
            for sentence in summary["findings"][key]:
                _say(console, f"  {sentence}")
    if summary["failures"]:
        first = summary["failures"][0]
        _say(console, f"The first to fail was game {first['number']}: {first['error']}")


def print_replay(replayed: Json) -> None:
    console = Console()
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
    console = Console()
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
