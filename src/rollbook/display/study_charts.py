"""The charts of a study's report. Importing this needs the `study` extra."""

from __future__ import annotations

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from rollbook.canonical import Json
from rollbook.display.plots import COLOURS, MUTED, literal, new_figure
from rollbook.display.study_figures import confidence, percent, ranked
from rollbook.phrases import shortened

_LONGEST_NAME = 28


def win_shares(summary: Json) -> Figure:
    """Each bot's win share with its interval, beside the share that equal bots would have."""
    bots, colours = ranked(summary), _colours(summary)
    figure, (axes,) = new_figure(size=(7.5, 1.1 + 0.5 * len(bots)))
    for row, (name, bot) in enumerate(bots):
        share, colour = bot["win_share"], colours[name]
        axes.plot(bot["interval"], (row, row), color=colour, lw=7, alpha=0.3, solid_capstyle="butt")
        axes.plot(share, row, "o", color=colour, markersize=8, clip_on=False)
        axes.annotate(percent(share), (share, row), (0, 7), textcoords="offset points", ha="center")
    even = 1 / summary["game"]["seats"]
    axes.axvline(even, color=MUTED, linestyle=":", linewidth=1)
    axes.set_yticks(range(len(bots)), [_name(name) for name, _ in bots], fontsize=11)
    axes.set_ylim(len(bots) - 0.5, -0.8)
    left, right = axes.get_xlim()
    axes.set_xlim(max(0, left), min(1, right))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(
        f"Win share, with its {confidence(summary)} interval. Equal bots would have {even:.0%}."
    )
    return figure


def course(summary: Json) -> Figure:
    """How the win shares settled as games came in."""
    figure, (axes,) = new_figure(size=(7.5, 3))
    games, shares = summary["course"]["games"], summary["course"]["win_shares"]
    colours = _colours(summary)
    for name, _ in ranked(summary)[: len(COLOURS)]:
        axes.plot(games, shares[name], color=colours[name], label=_name(name))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set(xlabel="Games played", ylabel="Win share so far", xlim=(0, games[-1]))
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def _colours(summary: Json) -> dict[str, str]:
    return {name: COLOURS[row % len(COLOURS)] for row, (name, _) in enumerate(ranked(summary))}


def _name(name: str) -> str:
    return literal(shortened(name, _LONGEST_NAME))
