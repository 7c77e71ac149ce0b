"""What every table in the terminal shares."""

from __future__ import annotations

from fractions import Fraction

from rich.console import Console

_EIGHTHS = " ▏▎▍▌▋▊▉"


def new_console() -> Console:
    """One that reads nothing into users' text."""
    return Console(highlight=False, markup=False, emoji=False)


def bar(share: float, width: int, console: Console) -> str:
    if console.options.ascii_only:
        return "#" * round(share * width)
    whole, eighths = divmod(round(share * width * 8), 8)
    return "█" * whole + _EIGHTHS[eighths].strip()


def chance_text(chance: float | Fraction) -> str:
    """Never 0% for what can happen, nor 100% for what can fail."""
    if chance in (0, 1):
        return f"{int(chance):.0%}"
    if chance < 0.00005:
        return "<0.01%"
    return ">99.99%" if chance >= 0.99995 else f"{float(chance):.2%}"
