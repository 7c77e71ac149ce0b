"""From the counts to the results that study.json holds."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from rollbook.bots.playing import STATUSES
from rollbook.calibrate.results.inference import (
    Floats,
    games_needed,
    variance_of,
    win_share_interval,
)
from rollbook.calibrate.results.tally import Tally
from rollbook.calibrate.settings import label
from rollbook.canonical import Json

MOST_REPLICATE_ROWS = 10
POINTS_IN_COURSE = 60
MOST_LENGTH_BINS = 30
CONFOUNDED_FROM = 0.3
"""Cramér's V, which is 0 where two things are fully crossed and 1 where one fixes the other."""


def results(tally: Tally, *, void: bool = False) -> dict[str, Json]:
    wins = tally.ordering.wins
    dimensions = _dimensions(tally)
    return {
        "statuses": {status: tally.statuses[status] for status in STATUSES},
        "failures": tally.failures,
        "bots": {name: _bot(tally, bot, wins[:, bot]) for bot, name in enumerate(tally.names)},
        "comparisons": _comparisons(tally, wins, void),
        "wins_by": {
            "replicate": _by_replicate(tally, wins),
            **{name: _by(tally, dimensions, name) for name in list(dimensions)[1:]},
        },
        "course": _course(tally, wins),
        "balance": [
            _balance(tally, dimensions, *two) for two in itertools.combinations(dimensions, 2)
        ],
        "follows": _follows(tally),
        "variety": {"blocks": tally.courses.total(), "different": len(tally.courses)},
        "actions": _lengths(tally.actions),
        "rounds": _lengths(tally.rounds),
    }


def rounded(number: float) -> float:
    """To fewer digits than two machines' arithmetic could disagree in."""
    return float(f"{number:.9g}")


def _bot(tally: Tally, bot: int, wins: Floats) -> dict[str, Json]:
    seats, scores = tally.design.seats, tally.scores[bot]
    counted = tally.rejections.get(bot)
    rejections = counted and {**vars(counted), "reasons": dict(counted.reasons.most_common())}
    return {
        "appearances": tally.blocks * seats,
        "wins": rounded(wins.sum()),
        "win_share": rounded(wins.sum() / (tally.blocks * seats)),
        "interval": list(map(rounded, win_share_interval(wins, seats, tally.design.study.alpha))),
        "mean_score": rounded(round(scores.mean, 12)) if scores.count else None,
        "score_error": scores.standard_error and rounded(scores.standard_error),
        "rejections": rejections,
    }


def _comparisons(tally: Tally, wins: Floats, void: bool) -> list[dict[str, Json]]:
    comparisons = []
    for (a, b), (verdict, p) in zip(tally.ordering.pairs, tally.ordering.verdicts(), strict=True):
        leads = wins[:, a] - wins[:, b]
        lead = round(float(leads.sum()), 9) / tally.games
        squares = sum(
            count * ((winners.count(a) - winners.count(b)) / len(winners)) ** 2
            for winners, count in tally.winners.items()
            if winners
        )
        unpaired = max(0.0, squares / tally.games - lead**2)  # pa + pb - δ², where no game is tied
        paired = variance_of(leads) / tally.design.games_per_block
        saving = unpaired / paired if paired else None
        open_question = verdict == "unresolved" and not void
        comparisons.append(
            {
                "a": tally.names[a],
                "b": tally.names[b],
                "verdict": "unresolved" if void else verdict,
                "difference": rounded(lead * tally.games / (tally.blocks * tally.design.seats)),
                "p_value": float(f"{p:.4g}"),
                "pairing_saving": saving and rounded(saving),
                "more_games": _more_games(tally, lead, unpaired, saving) if open_question else None,
            }
        )
    return comparisons


def _more_games(tally: Tally, lead: float, variance: float, saving: float | None) -> int | None:
    if not lead:
        return None
    alpha, size = tally.design.study.alpha, tally.design.games_per_block
    needed = games_needed(lead, variance, alpha, saving or 1)
    if needed <= tally.games:  # enough for this pair alone, so it is the correction that is unmet
        needed = games_needed(lead, variance, alpha / len(tally.ordering.pairs), saving or 1)
        needed = max(needed, 1.5 * tally.games)
    return max(math.ceil(needed / size), tally.ordering.fewest_blocks) * size - tally.games


def _dimensions(tally: Tally) -> dict[str, dict[Json, str]]:
    """For each part of an appearance, its values and how they are written."""
    design = tally.design
    return {
        "bot": dict(enumerate(tally.names)),
        "seat": {seat: str(seat) for seat in range(design.seats)},
        **{name: {label(v): label(v) for v in values} for name, values in design.factors.items()},
    }


def _crossed(
    counts: Mapping[tuple[Json, ...], float],
    dimensions: Mapping[str, Json],
    rows: str,
    columns: str,
) -> Floats:
    i, j = list(dimensions).index(rows), list(dimensions).index(columns)
    row_of, column_of = ({v: n for n, v in enumerate(dimensions[d])} for d in (rows, columns))
    table = np.zeros((len(row_of), len(column_of)))
    for cell, count in counts.items():
        table[row_of[cell[i]], column_of[cell[j]]] += count
    return table


def _row(tally: Tally, value: str, appearances: float, wins: Floats) -> dict[str, Json]:
    return {
        "value": value,
        "appearances": int(appearances),
        "wins": rounded(wins.sum()),
        "win_share": rounded(wins.sum() / appearances) if appearances else None,
        "bots": dict(zip(tally.names, map(rounded, wins), strict=True)),
    }


def _by(tally: Tally, dimensions: Mapping[str, Json], name: str) -> list[dict[str, Json]]:
    appearances = _crossed(tally.appearances, dimensions, name, "bot").sum(axis=1)
    wins = _crossed(tally.wins, dimensions, name, "bot")
    rows = zip(dimensions[name].values(), appearances, wins, strict=True)
    return [_row(tally, *row) for row in rows]


def _by_replicate(tally: Tally, wins: Floats) -> list[dict[str, Json]]:
    size = tally.design.blocks_per_replicate
    replicates = -(-tally.blocks // size)
    together = -(-replicates // MOST_REPLICATE_ROWS)
    rows = []
    for first in range(0, replicates, together):
        last = min(first + together, replicates) - 1
        part = wins[first * size : min(tally.blocks, (last + 1) * size)]
        name = str(first) if first == last else f"{first}–{last}"
        rows.append(_row(tally, name, part.size * tally.design.seats, part.sum(axis=0)))
    return rows


def _course(tally: Tally, wins: Floats) -> dict[str, Json]:
    """Each bot's win share as the study went on."""
    ends = np.unique(np.linspace(0, tally.blocks, POINTS_IN_COURSE + 1).round().astype(int))[1:]
    shares = wins.cumsum(axis=0)[ends - 1] / (ends * tally.design.seats)[:, None]
    return {
        "games": (ends * tally.design.games_per_block).tolist(),
        "win_shares": dict(zip(tally.names, shares.T.round(4).tolist(), strict=True)),
    }


def _balance(tally: Tally, dimensions: Mapping[str, Json], a: str, b: str) -> dict[str, Json]:
    table = _crossed(tally.appearances, dimensions, a, b)
    seen = table[table.any(axis=1)][:, table.any(axis=0)]
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    chi_square = ((seen - expected) ** 2 / expected).sum()
    association = math.sqrt(chi_square / seen.sum() / max(1, min(seen.shape) - 1))
    return {
        "a": a,
        "b": b,
        "fewest": int(table.min()),
        "most": int(table.max()),
        "association": round(association, 4),
        "coincide": round(float(table.max(axis=1).sum() / table.sum()), 4),
        "confounded": association >= CONFOUNDED_FROM,
    }


def _follows(tally: Tally) -> dict[str, dict[str, int]]:
    """How often each bot sat directly after each other, round the table."""
    follows = {name: dict.fromkeys(tally.names, 0) for name in tally.names}
    for seating, count in tally.seatings.items():
        for seat, bot in enumerate(seating if len(seating) > 1 else ()):
            follows[tally.names[bot]][tally.names[seating[seat - 1]]] += count
    return follows


def _lengths(counts: Counter[int]) -> dict[str, Json] | None:
    if not counts:
        return None
    values: Sequence[int] = sorted(counts)
    games, total = counts.total(), sum(value * count for value, count in counts.items())
    reached = zip(values, itertools.accumulate(counts[value] for value in values), strict=True)
    width = (values[-1] - values[0]) // MOST_LENGTH_BINS + 1
    bins: Counter[int] = Counter()
    for value in values:
        bins[value - (value - values[0]) % width] += counts[value]
    return {
        "total": total,
        "fewest": values[0],
        "median": next(value for value, so_far in reached if 2 * so_far >= games),
        "mean": rounded(total / games),
        "most": values[-1],
        "bin_width": width,
        "games_from": {str(start): count for start, count in bins.items()},
    }
