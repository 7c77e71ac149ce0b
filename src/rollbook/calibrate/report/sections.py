"""The body of a report, as paragraphs, tables and charts that either format can draw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from rollbook.canonical import Json
from rollbook.display.study_figures import (
    about,
    confidence,
    p_value,
    percent,
    points,
    ranked,
    score,
    wins,
)
from rollbook.phrases import counted

REASONS_LISTED = 20
MOST_BOT_COLUMNS = 8


class Bar(NamedTuple):
    """A cell that is drawn as a bar too, where the format can."""

    text: str
    length: float
    """From 0 to 1."""


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Bar]]
    words: Sequence[int] = (0,)
    """The columns that hold words, where the others hold numbers."""
    title: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Chart:
    name: str
    description: str


@dataclass(frozen=True)
class Code:
    text: str


Part: TypeAlias = str | Table | Chart | Code


def sections(summary: Json, digest: str) -> dict[str, list[Part]]:
    found = {
        "Wins by bot": _bots(summary),
        "Each pair": _pairs(summary),
        "Wins by replicate": _replicates(summary),
        "Wins by seat and factor" if summary["game"]["factors"] else "Wins by seat": _by(summary),
        "Balance and confounding": _balance(summary),
        "What pairing saved": _pairing(summary),
        "Length of games": _lengths(summary),
        "Rejected candidates": _rejections(summary),
        "Checks": _checks(summary),
        "Repeating this study": _repeating(summary, digest),
    }
    return {title: list(parts) for title, parts in found.items()}


def _bots(summary: Json) -> Iterator[Part]:
    yield Chart("win-shares", "Each bot's win share, with its interval")
    yield Table(
        (
            "Bot",
            "Appearances",
            "Wins",
            "Win share",
            f"{confidence(summary)} interval",
            "Mean score",
            "Its standard error",
        ),
        [
            (
                name,
                f"{bot['appearances']:,}",
                wins(bot["wins"]),
                percent(bot["win_share"]),
                " to ".join(map(percent, bot["interval"])),
                score(bot["mean_score"]),
                score(bot["score_error"], digits=2),
            )
            for name, bot in ranked(summary)
        ],
    )
    yield (
        "A shared win is split among its winners. The games of a block share a deal, so each "
        "interval (Korn–Graubard) takes its width from whole blocks. Whether two intervals overlap "
        "decides nothing: the verdicts below do. Mean scores are descriptive, and their "
        "errors take no account of blocks."
    )


def _leaders_first(summary: Json) -> list[Json]:
    """The comparisons, each turned so that `a` won more, and listed from the top down."""
    place = {name: place for place, (name, _) in enumerate(ranked(summary))}
    opposite = {"stronger": "weaker", "weaker": "stronger"}
    pairs = []
    for each in summary["comparisons"]:
        if place[each["a"]] > place[each["b"]]:
            verdict = opposite.get(each["verdict"], each["verdict"])
            turned = {"a": each["b"], "b": each["a"], "difference": -each["difference"]}
            each = {**each, **turned, "verdict": verdict}
        pairs.append(each)
    return sorted(pairs, key=lambda each: (place[each["a"]], place[each["b"]]))


def _pairs(summary: Json) -> Iterator[Part]:
    words = {
        "stronger": "is stronger than",
        "weaker": "is weaker than",
        "equivalent": "is equivalent to",
        "unresolved": "is unresolved against",
    }
    yield Table(
        ("Bot", "Verdict", "Rival", "Points of win share", "p", "More games"),
        [
            (
                each["a"],
                words[each["verdict"]],
                each["b"],
                points(each["difference"]),
                p_value(each["p_value"]),
                f"about {about(each['more_games'])}" if each["more_games"] else "–",
            )
            for each in _leaders_first(summary)
        ],
        words=(0, 1, 2),
    )
    method = (
        "a betting test that may be read after every block, since this study could stop early"
        if summary["settings"]["stop_early"]
        else "a sign-flip test on each block's difference, with Holm's correction"
    )
    yield (
        f"Verdicts come from {method}. Equal bots would be given any order at all in at most "
        f"{100 * summary['settings']['alpha']:g}% of studies. “More games” would settle a pair "
        "four times in five if its true lead is the one seen; a smaller lead needs far more."
    )


def _replicates(summary: Json) -> Iterator[Part]:
    design = summary["design"]
    yield (
        f"A replicate is one pass through the design: "
        f"{counted(design['blocks_per_replicate'], 'block')} of {design['games_per_block']} games. "
        "Each has deals of its own, so the rows show how far luck moves the totals."
    )
    if design["blocks"] > 1:
        yield Chart("course", "Each bot's win share as the games came in")
    names, seats = [name for name, _ in ranked(summary)], summary["game"]["seats"]
    yield Table(
        ("Replicate", "Games", *names),
        [
            (
                row["value"],
                f"{row['appearances'] // seats:,}",
                *(wins(row["bots"][n]) for n in names),
            )
            for row in summary["wins_by"]["replicate"]
        ],
    )


def _by(summary: Json) -> Iterator[Part]:
    yield (
        "These tables are descriptive. The study was built to compare bots, and tests no "
        "difference between their rows. The last columns are each bot's wins."
    )
    names = [name for name, _ in ranked(summary)][:MOST_BOT_COLUMNS]
    for factor in ("seat", *summary["game"]["factors"]):
        rows = summary["wins_by"][factor]
        top = max(row["win_share"] or 0 for row in rows) or 1
        yield Table(
            (factor.capitalize(), "Appearances", "Wins", "Win share", *names),
            [
                (
                    row["value"],
                    f"{row['appearances']:,}",
                    wins(row["wins"]),
                    Bar(percent(row["win_share"]), (row["win_share"] or 0) / top),
                    *(wins(row["bots"][name]) for name in names),
                )
                for row in rows
            ],
            title=f"By {factor} (descriptive)",
        )


def _balance(summary: Json) -> Iterator[Part]:
    def reading(pair: Json) -> str:
        if pair["confounded"]:
            return f"confounded: they coincide in {pair['coincide']:.0%} of appearances"
        return "even" if pair["fewest"] == pair["most"] else "uneven, but not confounded"

    yield (
        "How often each combination of two things came up. Association (Cramér's V) is 0 where "
        "they are fully crossed, and 1 where one fixes the other."
    )
    yield Table(
        ("Combination", "Fewest", "Most", "Association", "Reading"),
        [
            (
                f"{pair['a']} × {pair['b']}",
                f"{pair['fewest']:,}",
                f"{pair['most']:,}",
                f"{pair['association']:.2f}",
                reading(pair),
            )
            for pair in summary["balance"]
        ],
        words=(0, 4),
    )
    follows = summary["follows"]
    yield Table(
        ("Bot", *(f"after {name}" for name in follows)),
        [(name, *(f"{count:,}" for count in row.values())) for name, row in follows.items()],
        title="Who sat directly after whom",
    )


def _pairing(summary: Json) -> Iterator[Part]:
    yield (
        "The games of a block start the same streams afresh, with the bots in other seats. That "
        "does not promise the same draw at each later event: once two games part, they may use "
        "their streams differently. The saving is how many unpaired games each paired game was "
        "worth, as measured here; it is rough where blocks are few."
    )
    yield Table(
        ("Bot", "Rival", "Saving"),
        [
            (
                each["a"],
                each["b"],
                f"{saving:.2f}×" if (saving := each["pairing_saving"]) else "blocks did not vary",
            )
            for each in _leaders_first(summary)
        ],
        words=(0, 1),
    )


def _lengths(summary: Json) -> Iterator[Part]:
    kinds = {"Accepted actions": summary["actions"], "Finishing round": summary["rounds"]}
    known = {title: lengths for title, lengths in kinds.items() if lengths}
    if known:
        yield Table(
            ("", "Fewest", "Median", "Mean", "Most"),
            [
                (title, *(wins(each[key]) for key in ("fewest", "median", "mean", "most")))
                for title, each in known.items()
            ],
        )
    for title, each in kinds.items():
        if not each:
            yield f"{title}: this game does not say."
            continue
        top, more = max(each["games_from"].values()), each["bin_width"] - 1
        rows = [
            (f"{start} to {int(start) + more}" if more else start, Bar(f"{count:,}", count / top))
            for start, count in each["games_from"].items()
        ]
        yield Table(
            (title, "Games"), rows, title=f"Games by {title.lower()}", folded=len(rows) > 12
        )


def _rejections(summary: Json) -> Iterator[Part]:
    bots = {name: bot["rejections"] for name, bot in ranked(summary) if bot["rejections"]}
    if not bots:
        yield "This game does not report its bots' rejected candidates."
        return
    yield (
        "A bot offers candidates, best first, until the rules accept one. A bot whose first choice "
        "is often rejected is playing its fallbacks, and not the plan that it was written with. "
        "The deepest fallback is the most that were rejected before one was accepted."
    )
    yield Table(
        ("Bot", "Turns", "First candidate rejected", "Share of turns", "Deepest fallback"),
        [
            (
                name,
                f"{each['turns']:,}",
                f"{each['first_candidates']:,}",
                percent(each["first_candidates"] / each["turns"] if each["turns"] else None),
                f"{each['deepest']:,}",
            )
            for name, each in bots.items()
        ],
    )
    totals: dict[str, int] = {}
    for each in bots.values():
        for reason, count in each["reasons"].items():
            totals[reason] = totals.get(reason, 0) + count
    reasons = sorted(totals, key=lambda reason: -totals[reason])
    names = list(bots)[:MOST_BOT_COLUMNS]
    if reasons:
        yield Table(
            ("Reason", "Count", *names),
            [
                (
                    reason,
                    Bar(f"{totals[reason]:,}", totals[reason] / (totals[reasons[0]] or 1)),
                    *(f"{bots[name]['reasons'].get(reason, 0):,}" for name in names),
                )
                for reason in reasons[:REASONS_LISTED]
            ],
            title="Reasons",
        )
    if len(reasons) > REASONS_LISTED:
        yield f"study.json has {len(reasons) - REASONS_LISTED:,} rarer reasons."


def _checks(summary: Json) -> Iterator[Part]:
    game, statuses, check = summary["game"], summary["statuses"], summary["repeat_check"]
    invariants = "None were checked: the harness has no check(state) to run for this game."
    if game["invariants"] is not None:
        actions = summary["actions"]["total"] if summary["actions"] else 0
        invariants = (
            f"Checked after setup and after each of {actions:,} accepted actions; broken in "
            f"{counted(statuses['invariant'], 'game')}."
        )
        if game["invariants"]:
            invariants += f" In the game's words: {game['invariants']}"
    rows = {
        "Endings": ", ".join(f"{count:,} {status}" for status, count in statuses.items()) + ".",
        "Invariants": invariants,
        "Repeatability": (
            f"{counted(check['games'], 'game')}, played twice in fresh processes with different "
            f"hash seeds, {'came out the same' if check['repeats'] else 'differed'}."
        ),
        "Information boundary": (
            "Enforced: each bot was handed its own view, and no state."
            if game["boundary_enforced"]
            else "Not enforced: the game runs its own bots."
        ),
        "Sources": "Changed during the run." if summary["void"] else "Unchanged during the run.",
    }
    yield Table(("Check", "Result"), list(rows.items()), words=(0, 1))
    if failures := summary["failures"]:
        yield Table(
            ("Game", "Ending", "Cause"),
            [(str(each["number"]), each["status"], each["error"] or "") for each in failures],
            words=(0, 1, 2),
            title="The first games that did not complete",
        )
        yield "Every such game has a log. To see the first fail again, run this beside study.json:"
        yield Code(f"rollbook replay failures/game-{failures[0]['number']}.json")


def _repeating(summary: Json, digest: str) -> Iterator[Part]:
    yield Code(summary["command"])
    sources = summary["sources"]
    rows = {
        "SHA-256 of study.json": digest,
        "Sources at the start": sources["start"]["fingerprint"],
        "Sources at the end": sources["end"]["fingerprint"],
        "Versions": ", ".join(f"{name} {version}" for name, version in summary["versions"].items()),
    }
    yield Table(("Evidence", "Value"), list(rows.items()), words=(0, 1))
    yield f"study.json has a SHA-256 for each of {len(sources['start']['files'])} source files."
