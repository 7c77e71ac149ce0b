"""One parsed file: what holds each node, and which bindings each name may read."""

from __future__ import annotations

import ast
import contextlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rollbook.lint.flow import EXIT, Flow
from rollbook.lint.syntax import (
    COMPREHENSIONS,
    FUNCTIONS,
    parameters,
)

_SHARED_LEAVES = (ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)


@dataclass(eq=False)
class Scope:
    node: ast.AST
    outer: Scope | None
    variables: dict[str, Variable] = field(default_factory=dict)
    declared: dict[str, ast.Global | ast.Nonlocal] = field(default_factory=dict)

    @property
    def owner(self) -> ast.AST:
        """The module or function in whose flow this scope runs."""
        if self.outer is None or isinstance(self.node, FUNCTIONS):
            return self.node
        return self.outer.owner


@dataclass(eq=False)
class Variable:
    scope: Scope
    bindings: list[ast.AST] = field(default_factory=list)
    reads: list[ast.Name] = field(default_factory=list)
    updates: list[ast.Name] = field(default_factory=list)  # the reads that are like `a += b`


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # such as for "\d", which is no business of ours
        return ast.parse(text)


class Module:
    def __init__(self, text: str, tree: ast.Module, path: Path | None) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.path = path
        self.top = Scope(tree, None)
        self.nodes: list[ast.AST] = []  # children before their parents
        self.parent: dict[ast.AST, ast.AST] = {}
        self.scope_of: dict[ast.AST, Scope] = {}
        self.inner: dict[ast.AST, Scope] = {}
        self.variable_of: dict[ast.AST, Variable] = {}
        self.number_of: dict[ast.AST, int] = {}  # of a binding, among those of its variable
        self.stars: list[ast.alias] = []
        self.imported: set[str] = set()
        self._flows: dict[ast.AST, Flow] = {}
        self._reaching: dict[Variable, dict[ast.AST | None, int]] = {}
        self._index(tree, self.top)
        self._bind()

    def flow(self, node: ast.AST) -> Flow:
        """The flow in which `node` runs."""
        return self.flow_in(self.scope_of[node].owner)

    def flow_in(self, owner: ast.AST) -> Flow:
        if owner not in self._flows:
            self._flows[owner] = Flow(owner)
        return self._flows[owner]

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def bindings_for(self, read: ast.Name) -> list[ast.AST]:
        """The bindings whose value `read` may see."""
        variable = self.variable_of.get(read)
        if variable is None:
            return []
        found = self._last_bindings(variable, read)
        if not found and isinstance(variable.scope.node, ast.ClassDef):
            return self.final_bindings(self.top, read.id)  # as in `class A: time = time`
        return found

    def final_bindings(self, scope: Scope, name: str) -> list[ast.AST]:
        """The bindings that may stand once the body of `scope` has run."""
        variable = scope.variables.get(name)
        return self._last_bindings(variable, None) if variable else []

    def reaching(self, variable: Variable, read: ast.Name | None) -> int:
        """A bit, by its number, for each binding that `read`, or else the scope's end, may see."""
        if variable not in self._reaching:
            self._reaching[variable] = self._trace(variable)
        masks = self._reaching[variable]
        return masks.get(read, masks[None]) >> 1

    def reads_of(self, binding: ast.AST) -> list[ast.Name]:
        variable = self.variable_of[binding]
        return [read for read in variable.reads if binding in self.bindings_for(read)]

    def is_private(self, binding: ast.AST) -> bool:
        """Whether this binds a variable that dies with its function."""
        variable = self.variable_of.get(binding)
        return (
            variable is not None
            and variable.scope is self.scope_of[binding]
            and isinstance(variable.scope.node, FUNCTIONS + COMPREHENSIONS)
        )

    def value_of(self, binding: ast.AST) -> ast.expr | None:
        """The expression that a plain assignment, or a parameter's default, gives to `binding`."""
        parent = self.parent[binding]
        if isinstance(parent, ast.Assign | ast.AnnAssign | ast.NamedExpr):
            return parent.value
        if isinstance(parent, ast.arguments):
            positional = reversed([*parent.posonlyargs, *parent.args])
            defaults: dict[ast.AST, ast.expr | None] = {
                **dict(zip(positional, reversed(parent.defaults), strict=False)),
                **dict(zip(parent.kwonlyargs, parent.kw_defaults, strict=True)),
            }
            return defaults.get(binding)
        return None

    def spelling(self, node: ast.expr, limit: int = 40) -> str:
        """The start of `node` as it is written, for a message."""
        line = self.lines[node.lineno - 1].encode()
        whole = node.end_lineno == node.lineno
        text = line[node.col_offset : node.end_col_offset if whole else None].decode()
        return f"`{text}`" if whole and len(text) <= limit else f"`{text[: limit - 3]}...`"

    def _last_bindings(self, variable: Variable, read: ast.Name | None) -> list[ast.AST]:
        bindings = variable.bindings
        if len(bindings) == 1 and not isinstance(variable.scope.node, ast.ClassDef):
            return bindings
        mask = self.reaching(variable, read)
        found = []
        while mask:
            found.append(bindings[(mask & -mask).bit_length() - 1])
            mask &= mask - 1
        return found

    def _trace(self, variable: Variable) -> dict[ast.AST | None, int]:
        owner = variable.scope.owner
        at_home = [one for one in variable.bindings if self.scope_of[one].owner is owner]
        everything = (2 << len(variable.bindings)) - 1
        if not at_home:
            return {None: everything}
        flow = self.flow(at_home[0])
        masks = flow.last_of(variable.bindings)
        # Another function may run at any time, so what it binds is never ruled out.
        away = sum(2 << n for n, one in enumerate(variable.bindings) if one not in flow.step_of)
        traced: dict[ast.AST | None, int] = {
            read: masks[flow.step_of[read]] | away
            for read in variable.reads
            if read in flow.step_of
        }
        traced[None] = (masks[EXIT] or everything) | away
        return traced

    def _index(self, node: ast.AST, scope: Scope) -> None:
        self.scope_of[node] = scope
        inside: set[ast.AST] = set()
        if isinstance(node, (*FUNCTIONS, ast.ClassDef, *COMPREHENSIONS)):
            self.inner[node] = Scope(node, scope)
            body = getattr(node, "body", None) or list(ast.iter_child_nodes(node))
            inside.update(body if isinstance(body, list) else [body])
        elif isinstance(node, ast.Call):
            _open_code_in_text(node)
        elif isinstance(node, ast.Global | ast.Nonlocal):
            scope.declared.update(dict.fromkeys(node.names, node))
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, _SHARED_LEAVES):
                self.parent[child] = node
                where = self.inner[node] if child in inside else scope
                self._index(child, self._outside(node, child, where))
        if isinstance(node, FUNCTIONS):
            self.scope_of.update(dict.fromkeys(parameters(node.args), self.inner[node]))
        self.nodes.append(node)

    def _outside(self, node: ast.AST, child: ast.AST, scope: Scope) -> Scope:
        """The first iterable of a comprehension, and the target of `:=`, belong outside it."""
        if isinstance(node, ast.comprehension) and child is node.iter:
            if isinstance(scope.node, COMPREHENSIONS) and node is scope.node.generators[0]:
                return scope.outer or scope
        elif isinstance(node, ast.NamedExpr) and child is node.target:
            while isinstance(scope.node, COMPREHENSIONS) and scope.outer:
                scope = scope.outer
        return scope

    def _bind(self) -> None:
        named = [(node, name) for node in self.nodes if (name := self._name_bound_by(node))]
        for node, name in named:
            scope = self.scope_of[node]
            if isinstance(scope.declared.get(name), ast.Global):
                scope = self.top
            if name not in scope.declared or scope is self.top:
                scope.variables.setdefault(name, Variable(scope))
        for node, name in named:
            if variable := self._look_up(self.scope_of[node], name):
                self.number_of[node] = len(variable.bindings)
                variable.bindings.append(node)
                self.variable_of[node] = variable
        for node in self.nodes:
            if isinstance(node, ast.Name) and node not in self.variable_of:
                variable = self._look_up(self.scope_of[node], node.id)
                if variable and not isinstance(node.ctx, ast.Del):
                    variable.reads.append(node)
                    self.variable_of[node] = variable
                    if isinstance(node.ctx, ast.Store):
                        variable.updates.append(node)

    def _name_bound_by(self, node: ast.AST) -> str | None:
        match node:
            case ast.Name(ctx=ast.Store()):
                # `a |= b` leaves `a` the kind of thing that it was, so it counts as a read.
                return None if isinstance(self.parent[node], ast.AugAssign) else node.id
            case ast.arg():
                return node.arg
            case ast.alias():
                source = getattr(self.parent[node], "module", node.name) or ""
                self.imported.add(source.partition(".")[0])
                if node.name == "*":
                    self.stars.append(node)
                    return None
                return node.asname or node.name.partition(".")[0]
            case ast.MatchMapping():
                return node.rest
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return node.name
            case ast.ExceptHandler() | ast.MatchAs() | ast.MatchStar():
                return node.name
        return None

    def _look_up(self, start: Scope, name: str) -> Variable | None:
        scope: Scope | None = start
        while scope is not None:
            if scope is start or not isinstance(scope.node, ast.ClassDef):
                if isinstance(scope.declared.get(name), ast.Global):
                    return self.top.variables.get(name)
                if name in scope.variables:
                    return scope.variables[name]
            scope = scope.outer
        return None


def _open_code_in_text(call: ast.Call) -> None:
    """Put the code in place of the text in `eval("...")`, so that the rules read it too."""
    match call:
        case ast.Call(ast.Name("eval" | "exec"), [ast.Constant(value=str(code)) as text, *_]):
            with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
                body = parse(code.strip()).body
                parts: list[Any] = [one.value if type(one) is ast.Expr else one for one in body]
                opened = ast.Tuple(parts, ast.Load())
                for node in ast.walk(opened):
                    ast.copy_location(node, text)
                call.args[0] = opened
