"""Every public name, argument, flag and route, pinned in tests/fixtures/interface.txt.

`python -m tests.test_interface` pins what is new. Nothing that was released is ever taken out.
"""

import dataclasses
import importlib
import inspect

import msgspec
import typer.main

from rollbook import cli, plugins
from rollbook.room.api import OPERATIONS
from rollbook.streams import Stream, pure
from tests.support import ROOT

PINNED = ROOT / "tests" / "fixtures" / "interface.txt"
# None stands for the module's __all__.
MODULES = {
    "": None,
    ".audit": None,
    ".bots": None,
    ".bots.search": ["search_bot"],
    ".calibrate": None,
    ".chance": None,
    ".checks": None,
    ".dice": None,
    ".engine": None,
    ".engine.drawing": ["Circle", "Polygon", "Rect", "Shape", "Text", "frame_hash"],
    ".engine.program": None,
    ".engine.shrink": None,
    ".errors": ["InvalidTypeError", "InvalidValueError", "InvariantError"],
    ".lint": None,
    ".luck": None,
    ".room": None,
    ".service": None,
    ".streams": ["ALGORITHMS", "IMPLEMENTATION", "Stream", "derive_substream_seed"],
}


def interface():
    return sorted({*_library(), *_installed_names(), *_commands(), *_routes()})


def _library():
    described = []
    for suffix, names in MODULES.items():
        module = importlib.import_module(f"rollbook{suffix}")
        for name in names or module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}"
            if not any(value is each for each in described):
                described.append(value)
                yield from _parts(
                    f"{module.__name__}.{name}", pure.Stream if value is Stream else value
                )


def _parts(name, value):
    if not getattr(value, "__module__", "").startswith("rollbook"):
        return
    if not inspect.isclass(value):
        yield from _arguments(name, value)
        return
    ours = [each for each in value.__mro__ if each.__module__.startswith("rollbook")]
    if hasattr(value, "_fields"):
        yield from (f"{name}[{place}] {field}" for place, field in enumerate(value._fields))
    elif any("__init__" in vars(each) for each in ours) and not getattr(
        value, "_is_protocol", False
    ):
        yield from _arguments(name, value.__init__)
    members = {member for each in ours for member in vars(each) if not member.startswith("_")}
    for member in members - set(getattr(value, "_fields", ())):
        yield f"{name}.{member}"
        yield from _arguments(f"{name}.{member}", inspect.getattr_static(value, member))


def _arguments(name, function):
    function = getattr(function, "__func__", function)
    if not inspect.isfunction(function):
        return
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name not in ("self", "cls") and not each.name.startswith("_"):
            by_place = "" if each.kind is each.KEYWORD_ONLY else f"{place}: "
            yield f"{name}({by_place}{each.name}{'' if each.default is each.empty else '=...'})"


def _installed_names():
    for kind in ("game", "bot"):
        for name, entry in plugins.installed(kind).items():
            yield f"{kind} {name} is {entry.value}"
            found = entry.load()
            for field in dataclasses.fields(found) if dataclasses.is_dataclass(found) else ():
                yield f"{kind} {name} has {field.name}"
            yield from _arguments(f"{kind} {name}", found)


def _commands():
    for name, command in typer.main.get_command(cli._application([])).commands.items():
        yield from (f"$ rollbook {name} {flag}" for each in command.params for flag in each.opts)


def _routes():
    for each in OPERATIONS:
        yield f"{each.method} {each.path}"
        for field in msgspec.structs.fields(each.sent) if each.sent else ():
            yield f"{each.method} {each.path} {field.encode_name}{'' if field.required else '=...'}"


def pinned():
    return set(PINNED.read_text("utf-8").splitlines()) if PINNED.exists() else set()


def test_nothing_public_has_gone_or_changed():
    assert sorted(pinned() - set(interface())) == []


def test_nothing_became_public_by_accident():
    assert sorted(set(interface()) - pinned()) == []


if __name__ == "__main__":
    lines = sorted(pinned() | set(interface()))
    PINNED.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
