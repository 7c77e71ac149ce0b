"""What a study supports and what it does not, in plain sentences."""

from __future__ import annotations

from collections.abc import Iterator

from rollbook.canonical import Json
from rollbook.display.study_figures import about, ranked, score
from rollbook.phrases import counted, listed

MOST_PAIRS_NAMED = 10


def findings(summary: Json) -> dict[str, list[str]]:
    void = summary["void"]
    return {
        "problems": list(_problems(summary)),
        "supported": [] if void else list(_supported(summary)),
        "unsupported": [] if void else list(_unsupported(summary)),
        "limits": list(_limits(summary)),
    }


def _problems(summary: Json) -> Iterator[str]:
    if summary["void"]:
        yield (
            f"This study is void and supports nothing: {listed(summary['sources']['changed'])} "
            "changed while it ran. Run it again."
        )
    failed = {key: n for key, n in summary["statuses"].items() if n and key != "complete"}
    if failed:
        kinds = ", ".join(f"{count:,} {status}" for status, count in failed.items())
        yield (
            f"{sum(failed.values()):,} of {summary['design']['games']:,} games did not complete "
            f"({kinds}). Each counts as a game that nobody won, which may favour some bots, so "
            "mend them before relying on the rest."
        )
    check = summary["repeat_check"]
    if not check["repeats"]:
        yield (
            f"The game does not repeat: played twice from the same seeds, it differed in "
            f"{listed(check['fields'])}. This study cannot be replayed, and pairing may save "
            f"nothing. The likely cause is {'; or '.join(check['likely_causes'])}."
        )


def _ordered_pairs(summary: Json) -> Iterator[tuple[str, str]]:
    """The stronger and the weaker bot of each pair that has a verdict."""
    for each in summary["comparisons"]:
        if each["verdict"] == "stronger":
            yield each["a"], each["b"]
        elif each["verdict"] == "weaker":
            yield each["b"], each["a"]


def _supported(summary: Json) -> Iterator[str]:
    order = [name for name, _ in ranked(summary)]
    beats = set(_ordered_pairs(summary))
    whole = all((a, b) in beats for place, a in enumerate(order) for b in order[place + 1 :])
    if whole and len(order) > 2:
        yield f"Every step of the order is resolved: {' > '.join(order)}."
    else:
        for name in order:
            if weaker := [other for other in order if (name, other) in beats]:
                yield f"{name} is stronger than {listed(weaker)}."
    for each in summary["comparisons"]:
        if each["verdict"] == "equivalent":
            yield (
                f"{each['a']} and {each['b']} are equivalent: their win shares are within the "
                f"declared margin of {100 * summary['settings']['margin']:g} points."
            )


def _unsupported(summary: Json) -> Iterator[str]:
    unresolved = [each for each in summary["comparisons"] if each["verdict"] == "unresolved"]
    unresolved.sort(key=lambda each: -abs(each["difference"]))
    for each in unresolved[:MOST_PAIRS_NAMED]:
        ahead, behind = (each["a"], each["b"])[:: 1 if each["difference"] >= 0 else -1]
        size = 100 * abs(each["difference"])
        lead = f"{size:.1f}" if size >= 0.1 else "under 0.1"
        if each["more_games"] is None:
            yield (
                f"{ahead} and {behind} are not ordered: they won equally often, so there is no "
                "lead for more games to confirm."
            )
        else:
            yield (
                f"{ahead} and {behind} are not ordered: {ahead} leads by {lead} points of win "
                "share, which chance could give. If that lead is real, about "
                f"{about(each['more_games'])} more games would settle it."
            )
    if len(unresolved) > MOST_PAIRS_NAMED:
        yield f"The table of comparisons has {len(unresolved) - MOST_PAIRS_NAMED} more such pairs."
    if unresolved and summary["settings"]["margin"] is None:
        yield "Unresolved does not mean equal. To show that two bots are close, declare a --margin."


def _outscored(summary: Json) -> Iterator[str]:
    """Rivals' scores may move against each other, so their errors are added, and not pooled."""
    for stronger, weaker in _ordered_pairs(summary):
        bots = summary["bots"][weaker], summary["bots"][stronger]
        errors = [bot["score_error"] for bot in bots]
        high, low = (bot["mean_score"] for bot in bots)
        if None not in errors and high - low > 2 * sum(errors):
            yield f"{weaker} ({score(high)}) is ahead of {stronger} ({score(low)})"


def _limits(summary: Json) -> Iterator[str]:
    design = summary["design"]
    if not summary["game"]["boundary_enforced"]:
        yield (
            "The information boundary was not enforced: the game runs its own bots, so the harness "
            "cannot tell whether one sees what it should not."
        )
    if outscored := list(_outscored(summary)):
        yield (
            "Verdicts count wins, whatever their size. By mean score, which is not tested, "
            f"{listed(outscored, most=4)}. Where scores add up, as chips do, that may matter more."
        )
    if design["stopped_early"]:
        yield (
            f"The study stopped after {design['games']:,} of {design['planned_games']:,} games, "
            "once every pair was decided. The verdicts allow for that. The win shares and their "
            "intervals do not, and may overstate a lead."
        )
    variety = summary["variety"]
    if 2 * variety["different"] < variety["blocks"]:
        yield (
            f"The deal hardly changes the play: the first {variety['blocks']} blocks went only "
            f"{counted(variety['different'], 'way')}. Unless the game is that small, the results "
            "describe those few games, played over and over; see that it and its bots use the seed."
        )
    for pair in summary["balance"]:
        if pair["confounded"]:
            yield (
                f"The effects of {pair['a']} and {pair['b']} cannot be told apart: they coincide "
                f"in {pair['coincide']:.0%} of appearances."
            )
    follows = summary["follows"]
    if len(follows) > 2 and all(sum(map(bool, row.values())) == 1 for row in follows.values()):
        yield "Each bot always follows the same bot, so its strength is mixed with its neighbour's."
    if len(follows) > 2:
        yield "Stronger means more wins among all these bots. Head to head, a pair may differ."
