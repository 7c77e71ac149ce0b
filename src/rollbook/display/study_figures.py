"""How a study's figures are written, in the terminal, the reports and their charts."""

from __future__ import annotations

from rollbook.canonical import Json

_HEADINGS = {
    "problems": "Problems",
    "supported": "What this study supports",
    "unsupported": "What it does not",
    "limits": "Bear in mind",
}


def headed_findings(summary: Json) -> list[tuple[str, str, list[str]]]:
    """The key, the heading and the sentences of each kind of finding that there is."""
    findings = dict(summary["findings"])
    findings["supported"] = findings["supported"] or ["No order between any two of these bots."]
    return [(key, heading, findings[key]) for key, heading in _HEADINGS.items() if findings[key]]


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}"


def p_value(p: float) -> str:
    return "< 0.0001" if p < 0.0001 else f"{p:.2g}"


def wins(count: float) -> str:
    return f"{count:,.1f}".removesuffix(".0")


def score(mean: float | None, digits: int = 4) -> str:
    if mean is None:
        return "–"
    return f"{mean:,.0f}" if 10**digits <= abs(mean) < 1e15 else f"{mean:.{digits}g}"


def confidence(summary: Json) -> str:
    return f"{100 * (1 - summary['settings']['alpha']):.6g}%"


def ranked(summary: Json) -> list[tuple[str, Json]]:
    """Each bot's name and results, most wins first."""
    return sorted(summary["bots"].items(), key=lambda item: -item[1]["wins"])


def about(count: int) -> str:
    return f"{int(float(f'{count:.2g}')):,}"
