"""report.md and report.html, which say the same things."""

from __future__ import annotations

import base64
import re
from pathlib import Path

import jinja2

from rollbook.calibrate.report.sections import Bar, Chart, Code, Table, sections
from rollbook.canonical import Json
from rollbook.display import plots, study_charts
from rollbook.display.study_figures import headed_findings
from rollbook.files import write_whole
from rollbook.phrases import counted
from rollbook.printable import printable

_CHARTS = {"win-shares": study_charts.win_shares, "course": study_charts.course}
_MARKUP = re.compile(r"[\\`*\[\]<|&~$]|(?<![^\W_])_|_(?![^\W_])|^[#>+=-](?!\d)|(?<=\s)#+$")


def write_reports(folder: Path, summary: Json, digest: str) -> None:
    """`digest` is the SHA-256 of study.json. The charts are saved too, for report.md to show."""
    body = sections(summary, digest)
    charts = {}
    for part in (part for parts in body.values() for part in parts if isinstance(part, Chart)):
        drawing = plots.render(_CHARTS[part.name](summary), "svg")
        write_whole(folder / f"{part.name}.svg", [drawing.decode()])
        charts[part.name] = base64.b64encode(drawing).decode()
    context = {
        "title": f"A study of {counted(len(summary['bots']), 'bot')} at {summary['game']['name']}",
        "facts": _facts(summary),
        "findings": headed_findings(summary),
        "sections": body,
        "charts": charts,
    }
    for name in ("report.md", "report.html"):
        write_whole(folder / name, [_templates().get_template(f"{name}.jinja").render(context)])


def _facts(summary: Json) -> list[str]:
    settings, design = summary["settings"], summary["design"]
    return [
        f"{design['games']:,} games in {counted(design['blocks'], 'block')}",
        counted(summary["game"]["seats"], "seat"),
        f"{settings['design']} design",
        f"seed {settings['seed']}",
        "held-out deals" if settings["held_out"] else "deals not held out",
        *([f"{settings['mode']['name']} luck"] if summary["game"]["boundary_enforced"] else []),
        *(f"{name} = {value}" for name, value in settings["options"].items()),
    ]


def _markdown(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", printable(text))


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("rollbook.calibrate.report"),
        autoescape=lambda name: name == "report.html.jinja",
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"md": _markdown, "printable": printable}
    for kind in (Bar, Chart, Code, Table):
        templates.tests[kind.__name__.lower()] = lambda part, kind=kind: isinstance(part, kind)
    return templates
