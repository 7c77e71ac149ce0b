"""Reading source files, and finding the ones that they import. Nothing is run."""

from __future__ import annotations

import contextlib
import gc
import sys
from collections.abc import Iterator, Sequence
from importlib.util import decode_source
from pathlib import Path

from rollbook.lint.module import Module, parse

_DEEP_ENOUGH = 100_000  # Python refuses a tree long before our walks over it get this deep


class UnreadableError(Exception):
    def __init__(self, why: str, line: int = 1, column: int = 1) -> None:
        self.why, self.line, self.column = why, line, column


class Project:
    def __init__(self, roots: Sequence[Path] = ()) -> None:
        self._roots = roots
        self._modules: dict[Path, Module] = {}
        self._at_stem: dict[Path, Module | None] = {}
        self._submodules: dict[Path, set[str]] = {}
        self._usual_depth = sys.getrecursionlimit()

    @contextlib.contextmanager
    def at_work(self) -> Iterator[None]:
        """Room to walk any tree that Python can compile, and no searching them for garbage."""
        was_collecting = gc.isenabled()
        gc.disable()
        try:
            with _recursion_limit(_DEEP_ENOUGH):
                yield
        finally:
            if was_collecting:
                gc.enable()

    def read(self, path: Path) -> Module:
        path = path.resolve()
        if path not in self._modules:
            self._modules[path] = self.from_text(_decoded(path), path)
        return self._modules[path]

    def from_text(self, text: str, path: Path | None = None) -> Module:
        try:
            # The parser guards the C stack by this limit, so it must not see the raised one.
            with _recursion_limit(self._usual_depth + _depth()):
                tree = parse(text)
        except SyntaxError as error:
            version = f"Python {sys.version_info.major}.{sys.version_info.minor}"
            why = f"{error.msg} (for {version})"
            raise UnreadableError(why, error.lineno or 1, max(error.offset or 1, 1)) from None
        except ValueError as error:
            raise UnreadableError(f"{error}; save it as UTF-8") from None
        except (RecursionError, MemoryError):
            raise UnreadableError("it is nested too deeply for Python; split it up") from None
        return Module(text, tree, path)

    def module_at(self, stem: Path) -> Module | None:
        """The module whose path without `.py` is `stem`, if it is there and can be read."""
        if stem not in self._at_stem:
            self._at_stem[stem] = None
            for path in (stem / "__init__.py", stem.parent / f"{stem.name}.py"):
                with contextlib.suppress(UnreadableError):
                    self._at_stem[stem] = self.read(path)
                    break
        return self._at_stem[stem]

    def submodules_of(self, stem: Path) -> set[str]:
        """Listed once, for a name is sought in every module that a star import leads to."""
        if stem not in self._submodules:
            self._submodules[stem] = set()
            with contextlib.suppress(OSError):
                names = {path.name.removesuffix(".py") for path in stem.iterdir()}
                importable = filter(str.isidentifier, names)
                self._submodules[stem] = {name for name in importable if _exists(stem / name)}
        return self._submodules[stem]

    def locate(self, name: str, level: int, importer: Module) -> Path | None:
        """The stem of the module that `importer` means by `name` after `level` dots."""
        if importer.path is None:
            return None
        folders = importer.path.parents
        parts = name.split(".") if name else []
        if level:
            return folders[min(level, len(folders)) - 1].joinpath(*parts)
        above_package = next((one for one in folders if not _is_file(one / "__init__.py")), None)
        namesakes = [folder.parent for folder in folders if folder.name == parts[0]]
        if above_package and above_package.name == "site-packages":
            above_package = None  # its neighbours are other people's libraries
        for root in [above_package, *namesakes, *self._roots]:
            if root is not None and _exists(root / parts[0]):
                return root.joinpath(*parts)
        return None


def _exists(stem: Path) -> bool:
    with contextlib.suppress(OSError):
        return stem.is_dir() or _is_file(stem.parent / f"{stem.name}.py")
    return False


def _is_file(path: Path) -> bool:
    with contextlib.suppress(OSError):
        return path.is_file()
    return False


def _decoded(path: Path) -> str:
    try:
        return decode_source(path.read_bytes())
    except OSError as error:
        raise UnreadableError(error.strerror or "it cannot be opened") from None
    except (SyntaxError, ValueError, LookupError):
        why = "it is not in the encoding that it declares, or UTF-8 if none; save it as UTF-8"
        raise UnreadableError(why) from None


def _depth() -> int:
    frame, depth = sys._getframe(), 0
    while frame.f_back:
        frame, depth = frame.f_back, depth + 1
    return depth


@contextlib.contextmanager
def _recursion_limit(limit: int) -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(limit)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)
