"""Inline exemptions, each of which covers one statement and gives a reason."""

from __future__ import annotations

import io
import re
import tokenize
from collections.abc import Iterator
from dataclasses import dataclass

from rollbook.errors import shown
from rollbook.lint.rules import BAD_EXEMPTION, EXEMPTIBLE, MESSAGES, UNUSED_EXEMPTION, Finding

_MARK = re.compile(r"#\s*rollbook\s*:\s*(?=allow|ignore|noqa|disable|skip|exempt)", re.IGNORECASE)
_FORM = re.compile(r"allow\s*\[(?P<codes>[^\]]*)\](?P<reason>[^#]*)", re.IGNORECASE)


@dataclass
class _Comment:
    line: int
    column: int
    text: str
    covers: range


def apply_exemptions(findings: list[Finding], text: str, path: str) -> list[Finding]:
    """The findings that no comment exempts, and one for each comment that is wrong or idle."""
    exempt: set[Finding] = set()
    faults = []
    by_line: dict[int, list[Finding]] = {}
    for finding in findings:
        by_line.setdefault(finding.line, []).append(finding)
    for comment in _comments(text) if _MARK.search(text) else ():
        codes, fault = _read(comment.text)
        problems = [(BAD_EXEMPTION, fault)] if fault else []
        covered = [finding for line in comment.covers for finding in by_line.get(line, ())]
        exempt.update(finding for finding in covered if finding.code in codes)
        broken = {finding.code for finding in covered}
        problems += [(UNUSED_EXEMPTION, code) for code in codes if code not in broken]
        for code, subject in problems:
            message = MESSAGES[code].format(subject)
            faults.append(Finding(path, comment.line, comment.column, code, message))
    return [finding for finding in findings if finding not in exempt] + faults


def _read(text: str) -> tuple[list[str], str | None]:
    form = _FORM.match(text)
    codes = form["codes"].upper().replace(",", " ").split() if form else []
    if not form or not codes:
        return [], "this exemption names no rule"
    for code in codes:
        if code not in EXEMPTIBLE:
            return [], f"{shown(code)} is not a rule that can be exempted"
    if not any(character.isalpha() for character in form["reason"]):
        return [], "this exemption gives no reason"
    return codes, None


def _comments(text: str) -> Iterator[_Comment]:
    """Each exemption, with the lines of the statement that it is in or just above."""
    pending: list[tuple[int, int, str]] = []
    start = None
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        line, column = token.start
        if token.type == tokenize.COMMENT:
            if mark := _MARK.search(token.string):
                pending.append((line, column + mark.start() + 1, token.string[mark.end() :]))
        elif token.type in (tokenize.NEWLINE, tokenize.ENDMARKER):
            yield from (_Comment(*one, range(start or line, line + 1)) for one in pending)
            pending, start = [], None
        elif start is None and token.string.strip():
            start = line
