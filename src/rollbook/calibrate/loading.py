"""A study from a study.toml or a game's name, with flags on top."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rollbook.calibrate.errors import StudyError
from rollbook.calibrate.settings import Study, read_bots, study_from
from rollbook.calibrate.study_file import is_study, read_text
from rollbook.engine.options import parse_options
from rollbook.errors import RollbookError
from rollbook.shell import command_line


def load_study(target: str | os.PathLike[str], **flags: Any) -> tuple[Study, str]:
    """The study, and the command that repeats it. `options` are NAME=VALUE texts."""
    flags = {name: value for name, value in flags.items() if value is not None}
    path = Path(target)
    if is_study(path):
        raise StudyError(f"{path} is a finished study; to play it again, use rollbook replay")
    is_file = path.suffix.lower() == ".toml" or (path.suffix != "" and path.is_file())
    settings: dict[str, Any] = _read_toml(path) if is_file else {"game": os.fspath(target)}
    merged = {**settings, **flags}
    if "options" in flags:
        earlier = settings.get("options")
        from_file = earlier if isinstance(earlier, dict) else {}
        merged["options"] = from_file | parse_options(flags["options"])
    if isinstance(flags.get("bots"), str) and isinstance(settings.get("bots"), dict):
        merged["bots"] = _picked(flags["bots"], settings["bots"])
    try:
        study = study_from(merged)
    except RollbookError as error:
        raise StudyError(f"{path}: {error}" if is_file else str(error)) from None
    if not is_file:  # defaults may change, and the command must not
        flags = {"bots": None, "games": study.games, "seed": study.seed} | flags
    return study, command_line("calibrate", path.as_posix() if is_file else target, *_words(flags))


def _read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        settings = _parse(text)
    except (ValueError, RecursionError) as error:
        curly = any(quote in text for quote in "“”‘’")
        hint = '; use straight quotes (") for curly ones' if curly else ""
        raise StudyError(f"{path} is not valid TOML: {error}{hint}") from None
    folder = settings.get("folder", ".")
    return {**settings, "folder": (path.parent / str(folder)).as_posix()}


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError:  # text that was copied from a web page has no-break spaces
        return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))


def _picked(names: str, defined: Mapping[str, Any]) -> dict[str, Any]:
    """The bots that a flag names, as the file defines them where it does."""
    bots = {}
    for name, entry in read_bots(names).items():
        bot = defined.get(entry["bot"], entry)
        bots[name] = entry | bot if isinstance(bot, dict) else bot
    return bots


def _words(flags: Mapping[str, Any]) -> Iterator[str]:
    for name, value in flags.items():
        flag = name.replace("_", "-")
        if name == "options":
            for text in value:
                yield from ("--option", text)
        elif isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        else:
            yield from (f"--{flag}", str(value))
