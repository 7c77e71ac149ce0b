"""A place in a ChaCha20 stream, as a value that can sit in a model."""

from __future__ import annotations

from dataclasses import dataclass

from rollbook.canonical import Json
from rollbook.errors import InvalidValueError, shown
from rollbook.streams import Stream, derive_substream_seed
from rollbook.streams.keys import key_text


@dataclass(frozen=True, slots=True, init=False)
class Seed:
    """Use it wherever an arcade seed goes, for exact odds and a future that cannot be guessed."""

    root: str
    cursor: int
    """How many words have been used."""

    def __init__(self, root: str | int, cursor: int = 0) -> None:
        if type(cursor) is not int or not 0 <= cursor < 2**63:
            raise InvalidValueError(
                f"the cursor is {shown(cursor)}; use a whole number from 0 to 2**63 - 1"
            )
        object.__setattr__(self, "root", key_text(root, "root"))
        object.__setattr__(self, "cursor", cursor)

    def split(self, label: str | int) -> Seed:
        """A seed of its own for `label`: the same one however much this one has drawn."""
        return Seed(self.stream().fork(label).key.hex())

    def stream(self) -> Stream:
        """A new stream that stands here. Drawing from it does not move this seed."""
        return Stream(derive_substream_seed(self.root, "", "seed"), "chacha20", self.cursor)

    def to_json(self) -> dict[str, Json]:
        return {"cursor": self.cursor, "root": self.root}

    @classmethod
    def from_json(cls, saved: Json) -> Seed:
        if not isinstance(saved, dict) or saved.keys() != {"cursor", "root"}:
            raise InvalidValueError(
                f"{shown(saved)} is not a saved seed; pass what Seed.to_json() returned"
            )
        return cls(saved["root"], saved["cursor"])
