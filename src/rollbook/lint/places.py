"""Where seeds are kept, and the steps that fill those places."""

from __future__ import annotations

import ast
from typing import TypeAlias

from rollbook.lint.module import Module
from rollbook.lint.syntax import argument, targets_of

Place: TypeAlias = tuple[object, ...]
"""Where a seed is kept: a variable, then the attributes, keys and `split` labels below it."""


def place_of(node: ast.AST | None, module: Module) -> Place | None:
    below: object
    match node:
        case ast.Name() | ast.arg() if node in module.variable_of:
            return (module.variable_of[node],)
        case ast.Name():
            return (node.id,)
        case ast.Attribute(value=owner, attr=below):
            pass
        case ast.Subscript(value=owner, slice=key):
            below = _index("key", key, module)
        case ast.Call(ast.Attribute(value=owner, attr="split"), [label]):
            below = _index("split", label, module)
        case _:
            return None
    above = place_of(owner, module)
    return None if above is None or below is None else (*above, below)


def depends_on(place: Place, stored: Place) -> bool:
    indexes = [part for part in place if isinstance(part, tuple)]
    return place[: len(stored)] == stored or any(depends_on(one, stored) for one in indexes)


def copied_by(node: ast.AST, module: Module) -> list[tuple[Place, Place]]:
    """Each place that an assignment fills straight from another, with that other."""
    if not isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr):
        return []
    pairs = []
    for target in targets_of(node):
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            pairs += list(zip(target.elts, node.value.elts, strict=False))
        elif node.value:
            pairs.append((target, node.value))
    places = [(place_of(target, module), place_of(value, module)) for target, value in pairs]
    stored = [target for target, _ in places if target]
    return [
        (target, value)
        for target, value in places
        if target and value and not any(depends_on(value, one) for one in stored)
    ]


def stored_by(node: ast.AST, module: Module) -> Place | None:
    match node:
        case ast.Call(ast.Attribute(value=owner), [ast.Name() as given]):
            # As in `self.keep(next_seed)`, after which `self.seed` may well be new.
            is_next = any(seed_before(one, module) for one in module.bindings_for(given))
            return place_of(owner, module) if is_next else None
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return place_of(node, module)
    if isinstance(node, ast.MatchAs) and node in module.variable_of:
        return (module.variable_of[node],)
    return None


def call_behind(binding: ast.AST, module: Module) -> ast.Call | None:
    """The call in `binding, value = spend(old, ...)`."""
    match module.parent.get(module.parent[binding]):
        case ast.Assign([ast.Tuple([first, *_])], ast.Call() as call) if first is binding:
            return call
    return None


def seed_before(binding: ast.AST, module: Module) -> ast.expr | None:
    """The `old` of `binding, value = spend(old, ...)`."""
    call = call_behind(binding, module)
    return argument(call, 0, "seed") if call else None


def _index(kind: str, index: ast.expr, module: Module) -> Place | None:
    return (kind, index.value) if isinstance(index, ast.Constant) else place_of(index, module)
