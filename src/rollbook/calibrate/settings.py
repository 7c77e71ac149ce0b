"""What a study is asked to do, checked at the door."""

from __future__ import annotations

import dataclasses
import difflib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from rollbook.bots.playing import MAX_ACTIONS
from rollbook.calibrate.errors import StudyError
from rollbook.canonical import Json, canonical, to_json
from rollbook.errors import shown

DESIGNS = ("balanced", "cyclic")
MAX_GAMES = 100_000_000
MAX_BOTS = 64
MAX_SEATS = 64
MAX_FACTORS = 16
MAX_VALUES = 1_000
MAX_TIMEOUT = 1_000_000
MIN_ALPHA = 1e-8


@dataclass(frozen=True, kw_only=True)
class Study:
    """The settings that decide a study's results. Make one with `study_from`."""

    game: str | None = None
    command: list[str] | None = None
    bots: dict[str, dict[str, Json]]
    """By name: the `bot`, and its parameters."""
    games: int = 1_000
    seed: int | str = 1
    design: str = "balanced"
    held_out: bool = False
    seats: int | None = None
    factors: list[str] | dict[str, list[Json]] | None = None
    options: dict[str, Json] = field(default_factory=dict)
    mode: dict[str, Json] = field(default_factory=lambda: {"name": "pure"})
    """The luck mode's `name`, and its parameters."""
    max_actions: int = MAX_ACTIONS
    timeout: float = 300
    alpha: float = 0.05
    margin: float | None = None
    stop_early: bool = False
    sources: list[str] = field(default_factory=list)
    folder: str = "."
    """Where its modules, its command and its `sources` are looked for."""

    def to_json(self) -> dict[str, Json]:
        return dataclasses.asdict(self)  # not canonical, since the order of the bots counts


def study_from(settings: Mapping[str, Any]) -> Study:
    """A study from the keys of a study.toml. One that is None counts as left out."""
    given: dict[str, Any] = {}
    for written, value in settings.items():
        key = written.strip().lower().replace("-", "_")
        if key not in _READERS:
            raise StudyError(f"there is no setting {shown(written)}; {choices(key, _READERS)}")
        if value is not None:
            given[key] = _READERS[key](value, key)
    if ("game" in given) == ("command" in given):
        raise StudyError('give one of game = "name" and command = ["program", "argument"]')
    if "bots" not in given:
        raise StudyError("name the bots, as in --bots easy,hard or a [bots] table")
    study = Study(**given)
    if study.alpha < MIN_ALPHA:
        raise _wrong("alpha", study.alpha, f"at least {MIN_ALPHA:g}")
    if study.design == "cyclic" and isinstance(study.seed, str):
        raise StudyError(f"the cyclic design needs a whole number as seed, not {shown(study.seed)}")
    if study.design == "cyclic" and study.held_out:
        raise StudyError("a formula fixes the cyclic design's deals; use balanced to hold some out")
    return study


def choices(wrong: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(wrong, list(known), n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known) or 'none'}"


def read_factors(value: Any, key: str = "factors") -> list[str] | dict[str, list[Json]]:
    names = _texts(list(value) if isinstance(value, Mapping) else value, key)
    if len(names) > MAX_FACTORS:
        raise StudyError(f"{len(names)} factors are over the limit of {MAX_FACTORS}; use fewer")
    if len(set(names)) < len(names) or {"bot", "seat", "replicate"} & set(names):
        raise StudyError("each factor needs a name of its own, other than bot, seat and replicate")
    if not isinstance(value, Mapping):
        return names
    return {name: _values(each, name) for name, each in zip(names, value.values(), strict=True)}


def parameters_of(entry: Mapping[str, Json], name_key: str) -> dict[str, Json]:
    """All of a bot's or a mode's table but its name."""
    return {key: value for key, value in entry.items() if key != name_key}


def label(value: Json) -> str:
    """How a factor's value is written in tables."""
    return value if isinstance(value, str) else canonical(value)


def _values(values: Any, name: str) -> list[Json]:
    if not isinstance(values, list | tuple | range) or not 1 <= len(values) <= MAX_VALUES:
        raise _wrong(f"the factor {name}", values, f"a list of 1 to {MAX_VALUES:,} values")
    listed: list[Json] = to_json(list(values))
    if len(set(map(label, listed))) < len(listed):
        raise _wrong(f"the factor {name}", values, "each value once")
    return listed


def _wrong(key: str, value: Any, wanted: str) -> StudyError:
    return StudyError(f"{key} is {shown(value)}; give {wanted}")


def _text(value: Any, key: str) -> str:
    if not isinstance(value, str) or not value.strip() or not value.strip().isprintable():
        raise _wrong(key, value, "some printable text")
    return value.strip()


def _texts(value: Any, key: str) -> list[str]:
    if isinstance(value, str):
        value = [part for part in value.split(",") if part.strip()]
    if not isinstance(value, list | tuple):
        raise _wrong(key, value, "a list of names")
    return [_text(each, f"one of {key}") for each in value]


def _command(value: Any, key: str) -> list[str]:
    words = value if isinstance(value, list | tuple) else ()
    if not words or not all(isinstance(word, str) and "\0" not in word for word in words):
        raise _wrong(key, value, 'a list of words, such as ["node", "play.js"]')
    return list(words)


def _patterns(value: Any, key: str) -> list[str]:
    patterns = _texts(value, key)
    for pattern in patterns:
        if PureWindowsPath(pattern).anchor or not PurePosixPath(pattern).parts:
            raise _wrong(f"one of {key}", pattern, 'a relative pattern, such as "cards/*.json"')
    return patterns


def _number(value: Any) -> Any:
    """4, 4.0 and "4" are one number. "1,000" and "1.000" are left to be refused, as ambiguous."""
    if isinstance(value, str) and re.fullmatch(r"\d{1,18}|0?\.\d+", value.strip()):
        value = float(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _whole(most: int) -> Any:
    def read(value: Any, key: str) -> int:
        number = _number(value)
        if type(number) is not int or not 1 <= number <= most:
            raise _wrong(key, value, f"a whole number from 1 to {most:,}")
        return number

    return read


def _below(limit: int, example: str) -> Any:
    def read(value: Any, key: str) -> Any:
        number = _number(value)
        if type(number) not in (int, float) or not 0 < number < limit:
            raise _wrong(key, value, f"a number between 0 and {limit:,}, such as {example}")
        return number

    return read


def _flag(value: Any, key: str) -> bool:
    if not isinstance(value, bool):
        raise _wrong(key, value, "true or false")
    return value


def _seed(value: Any, key: str) -> int | str:
    if not isinstance(value, str) and type(number := _number(value)) is int:
        return int(to_json(number))
    text = _text(value, key)
    digits = text.removeprefix("-")
    is_number = digits.isascii() and digits.isdigit() and len(digits) < 500
    return int(text) if is_number and str(int(text)) == text else text


def _design(value: Any, key: str) -> str:
    name = _text(value, key).lower()
    if name not in DESIGNS:
        raise _wrong(key, value, " or ".join(DESIGNS))
    return name


def _table(value: Any, key: str) -> dict[str, Json]:
    if not isinstance(value, Mapping):
        raise _wrong(key, value, "a table of names and values")
    table: dict[str, Json] = to_json(value)
    return table


def _named(value: Any, key: str, name_key: str, default: str | None = None) -> dict[str, Json]:
    """A name alone, or a table of the name and its parameters."""
    table = {name_key: value} if isinstance(value, str) else _table(value, key)
    return {**table, name_key: _text(table.get(name_key, default), f"the {name_key} of {key}")}


def read_bots(value: Any, key: str = "bots") -> dict[str, dict[str, Json]]:
    if isinstance(value, Mapping):
        entries = [(_text(name, "a bot's name"), bot) for name, bot in value.items()]
    else:
        entries = [(name, name) for name in _texts(value, key)]
    if not 2 <= len(entries) <= MAX_BOTS:
        raise StudyError(f"a study compares 2 to {MAX_BOTS} bots, and this has {len(entries)}")
    bots: dict[str, dict[str, Json]] = {}
    for name, bot in entries:
        if name.replace("-", "_") in _READERS and not isinstance(bot, str | Mapping):
            raise StudyError(f"{name} is under [bots]; move it above the first [table]")
        unique, copies = name, 1
        while unique in bots:  # a bot entered twice is a control
            copies += 1
            unique = f"{name}#{copies}"
        bots[unique] = _named(bot, f"bots.{name}", "bot", name)
    return bots


_READERS = {
    "game": _text,
    "command": _command,
    "bots": read_bots,
    "games": _whole(MAX_GAMES),
    "seed": _seed,
    "design": _design,
    "held_out": _flag,
    "seats": _whole(MAX_SEATS),
    "factors": read_factors,
    "options": _table,
    "mode": lambda value, key: _named(value, key, "name"),
    "max_actions": _whole(10**9),
    "timeout": _below(MAX_TIMEOUT, "60"),
    "alpha": _below(1, "0.05"),
    "margin": _below(1, "0.02"),
    "stop_early": _flag,
    "sources": _patterns,
    "folder": _text,
}
