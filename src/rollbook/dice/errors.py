"""What is wrong with a piece of notation, and where."""

from __future__ import annotations

from typing import Literal, TypeAlias

from rollbook.errors import RollbookError

Kind: TypeAlias = Literal["syntax", "ambiguous", "domain", "endless", "limit", "budget"]

_SHOWN_EACH_SIDE = 36


class NotationError(RollbookError, ValueError):
    """Notation that cannot be rolled.

    `message` is one line, `position` an index into `text`, and `suggestion` either None or a whole
    text that is accepted.
    """

    def __init__(
        self, kind: Kind, message: str, text: str, position: int, suggestion: str | None = None
    ) -> None:
        super().__init__(kind, message, text, position, suggestion)
        self.kind = kind
        self.message = message
        self.text = text
        self.position = position
        self.suggestion = suggestion

    def __str__(self) -> str:
        lines = [self.message]
        if self.text.strip():
            start = max(0, self.position - _SHOWN_EACH_SIDE)
            end = self.position + _SHOWN_EACH_SIDE
            before = "..." * (start > 0) + blanked(self.text[start : self.position])
            after = blanked(self.text[self.position : end]) + "..." * (end < len(self.text))
            lines += [f"  {before}{after}", f"  {' ' * _columns(before)}^"]
        if self.suggestion is not None:
            lines.append(f"Did you mean: {blanked(self.suggestion)}")
        return "\n".join(lines)


class OddsBudgetError(NotationError):
    """The notation can be rolled, but its exact odds take more steps than were allowed."""


def blanked(text: str) -> str:
    """`text` with a space for each character that could move a cursor, so that a caret lines up."""
    return "".join(character if character.isprintable() else " " for character in text)


def _columns(text: str) -> int:
    from unicodedata import combining, east_asian_width

    return sum(2 if east_asian_width(c) in "WF" else 1 for c in text if not combining(c))
