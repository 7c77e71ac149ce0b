"""Randomness, clocks and identities that come from outside the seed."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from rollbook.lint import catalog
from rollbook.lint.catalog import BANNED, BANNED_MODULES, NEEDS, Needs
from rollbook.lint.facts import key_of
from rollbook.lint.module import Module
from rollbook.lint.reach import Onward, reaches_result
from rollbook.lint.rules import (
    CLOCK,
    IDENTITY,
    LIBRARY_GENERATOR,
    LISTING_ORDER,
    SYSTEM_ENTROPY,
    Breach,
)
from rollbook.lint.syntax import (
    argument,
    last_name,
)
from rollbook.lint.texts import texts_of
from rollbook.lint.values import Values

_DEVICES = ("/dev/urandom", "/dev/random")
_OPENERS = {"open", "Path", "FileIO"}
_ASKS_ABOUT = {"isinstance", "issubclass", "hasattr", "callable"}
_KEYED_METHODS = {"add", "discard", "remove", "get", "pop", "setdefault", "__contains__"}
_IS_SAME = (ast.Eq, ast.NotEq, ast.Is, ast.IsNot, ast.In, ast.NotIn)


def find(module: Module, values: Values) -> Iterator[Breach]:
    for node in module.nodes:
        if isinstance(node, ast.alias):
            yield from _idle_import(node, module, values)
        elif isinstance(node, ast.Call):
            yield from _call(node, module, values)
        if isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call):
            yield from _mention(node, module, values)


def _idle_import(alias: ast.alias, module: Module, values: Values) -> Iterator[Breach]:
    """An import that is used is reported where it is used; one that is not is a re-export."""
    variable = module.variable_of.get(alias)
    if variable and module.reads_of(alias):
        return
    guards = [one.test for one in module.ancestors(alias) if isinstance(one, ast.If)]
    if "TYPE_CHECKING" not in map(last_name, guards):
        for name in values.names(alias):
            if BANNED.get(name, "").startswith("RB1"):
                yield Breach(alias, BANNED[name], name)


def _mention(node: ast.expr, module: Module, values: Values) -> Iterator[Breach]:
    if not values.of(node) or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return
    parent = module.parent[node]
    use = parent if isinstance(parent, ast.Call) and parent.func is node else node
    for name in values.names(node):
        code = BANNED.get(name)
        if name in NEEDS and getattr(parent, "arg", None) == "default_factory":
            yield Breach(node, NEEDS[name].code, f"{_shown(name)} with no argument")
        if code is None or code == LISTING_ORDER or _is_only_a_type(node, module):
            continue
        if name in BANNED_MODULES and _is_looked_into(name, node, module, values):
            continue
        if code == CLOCK and not reaches_result(use, module, _time_onward):
            continue
        if code == IDENTITY and not _identity_matters(name, use, module):
            continue
        yield Breach(node, code, _shown(name))


def _call(call: ast.Call, module: Module, values: Values) -> Iterator[Breach]:
    names = values.names(call.func)
    method = getattr(call.func, "attr", "")
    for name in names:
        if name in NEEDS and _lacks(call, NEEDS[name], module):
            code = NEEDS[name].code
            if code != CLOCK or reaches_result(call, module, _time_onward):
                yield Breach(call, code, _shown(name))
        elif name in catalog.READS_NOW and (when := _given_one_of(("now", "today"), call, module)):
            yield Breach(call, CLOCK, f"{name}({when!r})")
        elif name in catalog.TIMED_TICKS and not isinstance(module.parent[call], ast.Expr):
            yield Breach(call, CLOCK, f"the value of {_shown(name)}")
        elif name == "functools.partial" and len(call.args) == 1 and not call.keywords:
            for wrapped in values.names(call.args[0]):
                if wrapped in NEEDS:
                    yield Breach(call, NEEDS[wrapped].code, _shown(wrapped))
    if last_name(call.func) in _OPENERS and (device := _given_one_of(_DEVICES, call, module)):
        yield Breach(call, SYSTEM_ENTROPY, device)
    if method == "__hash__" and _identity_matters("builtins.hash", call, module):
        yield Breach(call, IDENTITY, "__hash__()")
    needs = None if values.of(call.func) else _method_needs(call, method, module)
    if needs and _lacks(call, needs, module):
        yield Breach(call, LIBRARY_GENERATOR, f".{method}()")


def _given_one_of(wanted: tuple[str, ...], call: ast.Call, module: Module) -> str | None:
    texts = texts_of(argument(call, 0, "file"), module)
    return next((text for text in texts if text in wanted), None)


def _method_needs(call: ast.Call, method: str, module: Module) -> Needs | None:
    """What a method of an unknown object must be given, when its shape says whose it is."""
    if method == "sample":
        keywords = {one.arg for one in call.keywords}
        short = len(call.args) < 2 and keywords <= {"n", "replace", "weights", "random_state"}
        if "frac" in keywords or (short and "pandas" in module.imported):
            return NEEDS[f"{catalog.TABLE}.sample"]
    return catalog.METHOD_NEEDS.get(method)


def _lacks(call: ast.Call, needs: Needs, module: Module) -> bool:
    given = argument(call, needs.position, *needs.keywords)
    if given is None:
        return all(one.arg for one in call.keywords)  # `**options` may hold it
    variable = module.variable_of.get(given)
    if variable and len(variable.bindings) == 1:
        tests = (ast.Compare, ast.If, ast.IfExp, ast.UnaryOp)
        if not any(isinstance(module.parent[read], tests) for read in variable.reads):
            given = module.value_of(variable.bindings[0])
    return key_of(given) is None


def _is_looked_into(name: str, node: ast.expr, module: Module, values: Values) -> bool:
    """Whether a module is only the way to one of its members, which is judged for itself."""
    parent = module.parent[node]
    if isinstance(parent, ast.Attribute | ast.Call) and values.names(parent):
        return True
    # NumPy's module has innocent members, so merely giving it a name is innocent too.
    targets = getattr(parent, "targets", [None])
    return name == "numpy.random" and all(isinstance(one, ast.Name) for one in targets)


def _is_only_a_type(node: ast.AST, module: Module) -> bool:
    for parent in module.ancestors(node):
        if node in (getattr(parent, "annotation", None), getattr(parent, "returns", None)):
            return True
        if isinstance(parent, ast.Call):
            called = last_name(parent.func)
            is_cast = called == "cast" and [node] == parent.args[:1]
            return is_cast or (called in _ASKS_ABOUT and node is not parent.func)
        if isinstance(parent, ast.stmt):
            return last_name(getattr(parent, "annotation", parent)) == "TypeAlias"
        node = parent
    return False


def _time_onward(node: ast.AST, parent: ast.AST) -> Onward:
    return [parent] if isinstance(parent, ast.BinOp) else None


def _identity_matters(name: str, use: ast.AST, module: Module) -> bool:
    functions = [one.name for one in module.ancestors(use) if isinstance(one, ast.FunctionDef)]
    if "__hash__" in functions:
        return False
    is_hash = name == "builtins.hash"

    def onward(node: ast.AST, parent: ast.AST) -> Onward:
        """An identity is harmless while it is only compared with others."""
        match parent:
            case ast.Expr():
                return []
            case ast.Compare() if all(isinstance(op, _IS_SAME) for op in parent.ops):
                sides = [parent.left, *parent.comparators]
                return None if is_hash and any(type(key_of(one)) is int for one in sides) else []
            case ast.Subscript() | ast.DictComp() | ast.Dict() if _is_key(node, parent):
                return []
            case ast.Set() | ast.SetComp():
                return []
            case ast.Tuple() | ast.GeneratorExp() | ast.ListComp() | ast.List():
                return [parent]
            case ast.Call(func=ast.Name("map" | "tuple" | "list")):
                return [parent]
            case ast.Call(func=ast.Name("set" | "frozenset" | "len")):
                return []
            case ast.Call(func=callee, args=[key, *_]):
                method = _method_name(callee, module)
                is_keyed = key is node and method in _KEYED_METHODS
                return [] if is_keyed or method.startswith("assert") else None
            case ast.keyword(arg="key"):
                return [] if "unique" in ast.unparse(module.parent[parent]).split("(")[0] else None
        return None

    return not (is_hash and _is_cached_hash(use, module)) and reaches_result(use, module, onward)


def _method_name(callee: ast.expr, module: Module) -> str:
    """Also through a short name, as in `visit = seen.add`."""
    bindings = module.bindings_for(callee) if isinstance(callee, ast.Name) else []
    return getattr(module.value_of(bindings[0]) if len(bindings) == 1 else callee, "attr", "")


def _is_key(node: ast.AST, parent: ast.AST) -> bool:
    keys = [getattr(parent, "slice", None), getattr(parent, "key", None)]
    return node in keys or node in getattr(parent, "keys", [])


def _is_cached_hash(use: ast.AST, module: Module) -> bool:
    """As in `self._hash = hash(fields)`, where `__hash__` reads `self._hash`."""
    match module.parent[use]:
        case ast.Assign(targets=[ast.Attribute(attr=field)]):
            classes = [one for one in module.ancestors(use) if isinstance(one, ast.ClassDef)]
            methods = module.final_bindings(module.inner[classes[0]], "__hash__") if classes else []
            return any(last_name(node) == field for one in methods for node in ast.walk(one))
    return False


def _shown(name: str) -> str:
    if name.startswith("builtins."):
        return f"{name.removeprefix('builtins.')}()"
    return name.replace("()", "")
