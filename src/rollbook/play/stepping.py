"""Stepping through a turn-based log in the terminal."""

from __future__ import annotations

import sys

from rollbook.play.menu import LEAVE, Quit, ask
from rollbook.play.terminal import shown_view
from rollbook.play.text import brief, inline, scores
from rollbook.play.timeline import Timeline

HELP = "Enter: next   b: back   a number: go there   e: the end   q: quit"


def watch_in_terminal(timeline: Timeline, seat: int | None) -> None:
    """Show each action and the view after it: that of `seat`, or the public one."""
    print(HELP)
    _show(timeline, seat)
    try:
        while (typed := ask("> ").lower()) not in LEAVE:
            moment = timeline.moment
            moves = {"": moment + 1, "n": moment + 1, "b": moment - 1, "e": timeline.last}
            if typed in moves or (typed.isdecimal() and len(typed) < 20):
                timeline.seek(moves[typed] if typed in moves else int(typed))
                _show(timeline, seat)
            else:
                print(HELP)
    except Quit:
        # With nobody at the keys, as in a pipe, the rest is shown straight through.
        while not sys.stdin.isatty() and timeline.moment < timeline.last:
            timeline.seek(timeline.moment + 1)
            _show(timeline, seat)


def _show(timeline: Timeline, seat: int | None) -> None:
    match, entry = timeline.match, timeline.latest
    played = "the start" if entry is None else f"seat {entry.seat}: {inline(entry.action)}"
    if entry is not None and entry.outcome is not None:
        played += f"  ->  {brief(entry.outcome)}"
    print(f"\n[{timeline.moment:,} of {timeline.last:,}] {played}")
    print(shown_view(match.game, match.game.view(match.state, seat)))
    if timeline.moment == timeline.last:
        result = match.result()
        ending = "The log ends here." if result is None else f"Game over. {scores(result, ())}"
        print(timeline.warning or ending)
