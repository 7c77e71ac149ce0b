"""A study.json that has been read back and checked."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from rollbook.calibrate.errors import StudyError
from rollbook.calibrate.settings import MAX_BOTS, MAX_GAMES, Study, study_from
from rollbook.calibrate.study_file import read_document
from rollbook.canonical import Json, to_json
from rollbook.errors import RollbookError


class _Assignment(msgspec.Struct):
    bots: Annotated[list[str], msgspec.Meta(min_length=1)]
    factors: dict[str, list[Any]]


class _Outcome(msgspec.Struct):
    winners: list[Annotated[int, msgspec.Meta(ge=0)]]


class _Game(msgspec.Struct):
    number: Annotated[int, msgspec.Meta(ge=0, le=MAX_GAMES + MAX_BOTS)]
    seed: int
    assignment: _Assignment
    status: str
    outcome: _Outcome | None


class _Fingerprints(msgspec.Struct):
    files: dict[str, str]


class _Sources(msgspec.Struct):
    start: _Fingerprints


class _Document(msgspec.Struct):
    settings: dict[str, Any]
    sources: _Sources
    games: Annotated[list[_Game], msgspec.Meta(min_length=1)]
    order: dict[str, list[str]]
    game: dict[str, Any] = {}
    void: bool = False


@dataclass(frozen=True)
class Saved:
    path: Path
    study: Study
    games: list[Json]
    hashes: dict[str, str]
    document: dict[str, Json]


def saved_settings(study: Study) -> dict[str, Json]:
    """The order of bots and factors decides the games, and a formatter may sort keys."""
    order = {"bots": list(study.bots)}
    if isinstance(study.factors, dict):
        order["factors"] = list(study.factors)
    return {"settings": study.to_json(), "order": order}


def read_study(path: Path) -> Saved:
    path = path / "study.json" if path.is_dir() else path
    document = read_document(path)
    try:
        checked = msgspec.convert(document, _Document)
        settings = checked.settings
        for key, names in checked.order.items():
            if isinstance(table := settings.get(key), dict):
                if sorted(names) != sorted(table):
                    raise StudyError(f"order.{key} and settings.{key} have different names")
                settings[key] = {name: table[name] for name in names}
        study = study_from(settings)
        hashes = to_json(checked.sources.start.files)
    except (msgspec.ValidationError, RollbookError, UnicodeError) as error:
        raise StudyError(f"{path} is not as rollbook calibrate wrote it: {error}") from None
    return Saved(path, study, document["games"], hashes, document)
