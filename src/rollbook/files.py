"""Writing a file so that a failure loses nothing."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: str | os.PathLike[str], pieces: Iterable[str]) -> None:
    """Write UTF-8 text with line feeds as given. The file is replaced whole, or not at all."""
    target = Path(path)
    if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
        _write(target, pieces)
        return
    target = target.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        _write(draft, pieces)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def _write(path: Path, pieces: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)
