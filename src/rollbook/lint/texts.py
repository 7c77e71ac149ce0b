"""The texts that an expression may be, where its own file spells them out."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Iterator

from rollbook.lint.module import Module

_MOST_STEPS = 500  # for one question. Variables can be circular, and joining multiplies answers


def texts_of(node: ast.expr | None, module: Module, *, unpacking: bool = False) -> list[str]:
    """With `unpacking`, also through `for label, name in rows`.

    That suits only a text that is judged alone. In `getattr(owner, name)`, it would pair the name
    of one row with the owner of another.
    """
    return list(dict.fromkeys(_Search(module, unpacking).texts(node)))


class _Search:
    def __init__(self, module: Module, unpacking: bool) -> None:
        self._module = module
        self._unpacking = unpacking
        self._steps_left = _MOST_STEPS

    def texts(self, node: ast.expr | None) -> Iterator[str]:
        for source in self._sources(node):
            match source:
                case ast.Constant(value=str(text)):
                    yield text
                case ast.BinOp(left, ast.Add(), right):
                    yield from self._joined([left, right])
                case ast.JoinedStr(parts):
                    yield from self._joined(parts)
                case ast.FormattedValue(value):
                    yield from self.texts(value)

    def _joined(self, parts: list[ast.expr]) -> Iterator[str]:
        ways = itertools.product(*map(self.texts, parts))
        return map("".join, itertools.islice(ways, _MOST_STEPS))

    def _sources(self, node: ast.expr | None) -> Iterator[ast.expr]:
        """The expressions that `node` may stand for, with variables and choices seen through."""
        if node is None or not self._take_steps(1):
            return
        match node:
            case ast.Name() if variable := self._module.variable_of.get(node):
                # After `name += ending`, a name is no longer what it was bound to.
                if self._take_steps(len(variable.bindings)) and not variable.updates:
                    for binding in self._module.bindings_for(node):
                        yield from self._given_to(binding)
            case ast.IfExp():
                yield from self._sources(node.body)
                yield from self._sources(node.orelse)
            case _:
                yield node

    def _given_to(self, target: ast.AST) -> Iterator[ast.expr]:
        match self._module.parent[target]:
            case ast.For(iter=rows) | ast.comprehension(iter=rows):
                for item in self._items(rows):
                    yield from self._sources(item)
            case ast.Tuple(names) | ast.List(names) as pattern if self._unpacking:
                for row in self._given_to(pattern):
                    parts = row.elts if isinstance(row, ast.Tuple | ast.List) else []
                    if len(parts) == len(names):
                        given: dict[ast.AST, ast.expr] = dict(zip(names, parts, strict=True))
                        yield from self._sources(given[target])
            case _:
                yield from self._sources(self._module.value_of(target))

    def _items(self, rows: ast.expr) -> Iterator[ast.expr | None]:
        for source in self._sources(rows):
            match source:
                case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                    yield from items
                case ast.Dict(keys):
                    yield from keys
                case ast.Call(ast.Name("sorted" | "reversed" | "list" | "tuple"), [inner]):
                    yield from self._items(inner)

    def _take_steps(self, count: int) -> bool:
        self._steps_left -= count
        return self._steps_left >= 0
