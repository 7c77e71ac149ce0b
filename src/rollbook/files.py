"""Writing a file so that a failure loses nothing."""

from __future__ import annotations

import gzip
import io
import os
from collections.abc import Iterable
from pathlib import Path

from rollbook.entropy import fresh_seed


def write_whole(path: str | os.PathLike[str], pieces: Iterable[str]) -> None:
    """Write UTF-8 text with line feeds as given. The file is replaced whole, or not at all.

    A name that ends in .gz is compressed, with no name or time inside, so that the bytes repeat.
    """
    target = Path(path)
    compress = target.suffix == ".gz"
    if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
        _write(target, pieces, compress)
        return
    target = target.resolve()
    draft = target.with_name(f".{target.name}.{fresh_seed()[:8]}.part")
    try:
        _write(draft, pieces, compress)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def _write(path: Path, pieces: Iterable[str], compress: bool) -> None:
    with path.open("wb") as file:
        content = gzip.GzipFile("", "wb", fileobj=file, mtime=0) if compress else file
        with io.TextIOWrapper(content, encoding="utf-8", newline="") as text:
            text.writelines(pieces)
