"""Following values through names, attributes, containers, calls and imports.

Facts only ever grow. A node is worked out again when something that it read has grown, so cycles
settle, and no depth of expression or length of alias chain needs recursion.
"""

from __future__ import annotations

import ast
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

from rollbook.lint import catalog
from rollbook.lint.calls import is_method, result_of_call
from rollbook.lint.catalog import SET, TABLE
from rollbook.lint.facts import (
    ANY_KEY,
    IN_TURN,
    NOTHING,
    Fact,
    Facts,
    Holding,
    Instance,
    Namespace,
    held,
    holding,
    key_of,
    union,
)
from rollbook.lint.hints import annotated
from rollbook.lint.module import Module, Variable
from rollbook.lint.project import Project
from rollbook.lint.syntax import (
    FUNCTIONS,
    is_single,
    last_name,
)
from rollbook.lint.texts import texts_of

_SET_OPERATORS = (ast.BitOr, ast.BitAnd, ast.BitXor, ast.Sub)
_COMMON_MEMBERS = {*dir(dict), *dir(list), *dir(str)}


class Values:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.home: dict[ast.AST, Module] = {}  # of each node that has been met
        self._facts: dict[Hashable, Facts] = {}
        self._readers: defaultdict[Hashable, dict[ast.AST, None]] = defaultdict(dict)
        # For each fact about a variable of many bindings, a bit for each binding that gives it.
        self._givers: defaultdict[Variable, dict[Fact, int]] = defaultdict(dict)
        self._waiting: deque[ast.AST] = deque()
        self._queued: set[ast.AST] = set()
        self._current: ast.AST | None = None
        self._parents: dict[Any, ast.AST] = {}
        self._star_sources: dict[Module, Facts] = {}
        self._owners: dict[Module, dict[str, set[ast.AST]]] = {}

    def settle(self, module: Module) -> None:
        self._meet(module)
        while self._waiting:
            node = self._current = self._waiting.pop()
            self._queued.discard(node)
            self._parents = self.home[node].parent
            if facts := self._work_out(node, self.home[node]):
                self.learn(node, facts)
        self._current = None

    def of(self, key: Hashable) -> Facts:
        """The facts about a node, or about a pair such as `(function, "return")`."""
        # A parent is always told of a change, so only other readers are noted.
        if key and self._current is not None and self._parents.get(key) is not self._current:
            self._readers[key][self._current] = None
        return self._facts.get(key, NOTHING)

    def names(self, node: ast.AST) -> list[str]:
        return sorted(fact for fact in self.of(node) if isinstance(fact, str))

    def learn(self, key: Hashable, facts: Facts) -> None:
        known = self._facts.get(key, NOTHING)
        if not facts <= known:
            self._facts[key] = known | facts if known else facts
            parent = self.home[key].parent.get(key) if isinstance(key, ast.AST) else None
            readers = [*self._readers.get(key, ()), parent]
            stale = [reader for reader in readers if reader and reader not in self._queued]
            self._queued.update(stale)
            self._waiting += reversed(stale)
            if isinstance(key, ast.AST) and key in self.home[key].number_of:
                self._note_binding(key, facts, self.home[key])

    def member(self, owners: Iterable[Fact], name: str) -> Facts:
        return union([self._member(owner, name, set()) for owner in owners])

    def item(self, owners: Facts, key: ast.expr, module: Module) -> Facts:
        """The facts about `owner[key]`."""
        found = held(owners, key_of(key)) | owners & {TABLE}
        namespaces = [one.of for one in owners if isinstance(one, Namespace)]
        for text in texts_of(key, module) if namespaces or "sys.modules" in owners else ():
            found |= self.member(namespaces, text)
            if "sys.modules" in owners:
                found |= self.imported(text, 0, module)
        return found

    def imported(self, name: str, level: int, module: Module) -> Facts:
        if not level and not all(part.isidentifier() for part in name.split(".")):
            return NOTHING
        outside = not level and catalog.is_outside(name)
        found = catalog.module_named(name) if outside else self.project.locate(name, level, module)
        return frozenset([found] if found else [])

    def _note_binding(self, binding: ast.AST, facts: Facts, module: Module) -> None:
        variable = module.variable_of[binding]
        if len(variable.bindings) > 1:
            givers = self._givers[variable]
            for fact in facts:
                givers[fact] = givers.get(fact, 0) | 1 << module.number_of[binding]
            # Its reads wait until last, so that they run once for all of its bindings.
            stale = [read for read in self._readers.pop(variable, ()) if read not in self._queued]
            self._queued.update(stale)
            self._waiting.extendleft(stale)

    def _meet(self, module: Module) -> None:
        if module not in self._owners:
            self._owners[module] = _owners_by_attribute(module)
            # Known from the start, or each one that came to light would repeat every search.
            self._star_sources[module] = union([self._alias(star, module) for star in module.stars])
            self.home.update(dict.fromkeys(module.nodes, module))
            nodes = [node for node in module.nodes if type(node) is not ast.Constant]
            self._waiting += reversed(nodes)
            self._queued.update(nodes)

    def _work_out(self, node: ast.AST, module: Module) -> Facts:
        match node:
            case ast.Name(ctx=ast.Load()):
                return self._read(node, module)
            case ast.Constant():
                return NOTHING
            case ast.expr() if isinstance(getattr(node, "ctx", None), ast.Store):
                return self._stored(node, module)
            case ast.Attribute():
                return self._attribute(node, module)
            case ast.Call():
                return result_of_call(node, self, module)
            case ast.Subscript():
                if isinstance(node.slice, ast.Slice):
                    return self.of(node.value)
                found = self.item(self.of(node.value), node.slice, module)
                return found | self.of(node.value) & {"builtins.set"}  # the type `set[str]`
            case ast.arg():
                return self._parameter(node, module)
            case ast.alias():
                return self._alias(node, module)
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                stated = annotated(getattr(node, "returns", None), self, module)
                self.learn((node, "return"), stated | self.of(_lambda_body(node)))
                return frozenset([node])
            case ast.ClassDef():
                return frozenset([node])
            case ast.Return(value=value):
                self.learn((module.scope_of[node].owner, "return"), self.of(value))
            case ast.expr():
                return self._combined(node)
        return NOTHING

    def _combined(self, node: ast.expr) -> Facts:
        match node:
            case ast.Set() | ast.SetComp():
                return frozenset([SET])
            case ast.Tuple() | ast.List():
                parts = enumerate(node.elts)
                return union([holding(self.of(part), place, IN_TURN) for place, part in parts])
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                return union([holding(self.of(value), key_of(key)) for key, value in pairs])
            case ast.ListComp() | ast.GeneratorExp():
                return holding(self.of(node.elt), ANY_KEY, IN_TURN)
            case ast.DictComp():
                return holding(self.of(node.value), ANY_KEY)
            case ast.IfExp():
                return self.of(node.body) | self.of(node.orelse)
            case ast.BoolOp():
                return union([self.of(value) for value in node.values])
            case ast.NamedExpr() | ast.Await():
                return self.of(node.value)
            case ast.BinOp() if isinstance(node.op, _SET_OPERATORS):
                sides = (node.left, node.right)
                if isinstance(node.op, ast.BitAnd) and any(map(_is_set_of_one, sides)):
                    return NOTHING  # one member at most, so there is no order to speak of
                if any(SET in self.of(side) or _is_dict_view(side) for side in sides):
                    return frozenset([SET])
        return NOTHING

    def _read(self, node: ast.Name, module: Module) -> Facts:
        variable = module.variable_of.get(node)
        if variable and len(variable.bindings) > 1:
            self._readers[variable][node] = None
            givers = self._givers[variable]
            # Tracing the flow costs time, and few variables hold anything of interest.
            if not givers and isinstance(variable.scope.node, FUNCTIONS):
                return NOTHING
            if seen := module.reaching(variable, node):
                return frozenset(fact for fact, bindings in givers.items() if bindings & seen)
        if bindings := module.bindings_for(node):
            return union([self.of(binding) for binding in bindings])
        if node.id == "__builtins__":
            return frozenset(["builtins", Namespace("builtins")])
        return self._starred(module, node.id, set()) or self.member(["builtins"], node.id)

    def _starred(self, module: Module, name: str, seen: set[Fact]) -> Facts:
        sources = NOTHING if name.startswith("_") else self._star_sources[module]
        return union([self._member(source, name, seen) for source in sources])

    def _stored(self, target: ast.expr, module: Module) -> Facts:
        parent = module.parent[target]
        facts = NOTHING
        match parent:
            case ast.Assign() | ast.NamedExpr():
                facts = self.of(parent.value)
            case ast.AnnAssign():
                facts = self.of(parent.value) | annotated(parent.annotation, self, module)
            case ast.For() | ast.AsyncFor() | ast.comprehension():
                facts = held(self.of(parent.iter), IN_TURN)
            case ast.Tuple() | ast.List() if whole := self.of(parent):
                facts = held(whole, parent.elts.index(target))
        if isinstance(target, ast.Attribute):
            for owner in self.of(target.value):
                if isinstance(owner, Instance | ast.ClassDef):
                    self.learn((getattr(owner, "of", owner), target.attr), facts)
            if variable := module.variable_of.get(target.value):
                self.learn((variable, target.attr), facts)
        elif isinstance(target, ast.Subscript) and facts and isinstance(target.value, ast.Name):
            for binding in module.bindings_for(target.value):
                self.learn(binding, holding(facts, key_of(target.slice)))
        return facts

    def _attribute(self, node: ast.Attribute, module: Module) -> Facts:
        owners = self.of(node.value)
        if node.attr == "__dict__":
            return frozenset(Namespace(one) for one in owners if isinstance(one, str | Path))
        if node.attr == "__call__":
            return owners
        found = self.member(owners, node.attr)
        if variable := module.variable_of.get(node.value):
            found |= self.of((variable, node.attr))
        # Of an unknown object: if one class in this file has such an attribute, it is that one's.
        classes = self._owners[module].get(node.attr, ())
        if not owners and len(classes) == 1 and node.attr not in _COMMON_MEMBERS:
            guessed = self.member(classes, node.attr)
            found |= {one for one in guessed if one == SET or isinstance(one, Holding)}
        return found

    def _member(self, owner: Fact, name: str, seen: set[Fact]) -> Facts:
        if isinstance(owner, str):
            found = catalog.member(owner, name)
            return frozenset([found] if found else [])
        if isinstance(owner, Holding):
            return frozenset([owner.item] if owner.key == name else [])
        owner = owner.of if isinstance(owner, Instance) else owner
        if owner in seen:
            return NOTHING
        seen.add(owner)
        if isinstance(owner, Path):
            return self._exported(owner, name, seen)
        if not isinstance(owner, ast.ClassDef):
            return NOTHING
        module = self.home[owner]
        bindings = module.final_bindings(module.inner[owner], name)
        facts = [self.of((one, "return") if _is_property(one) else one) for one in bindings]
        if not bindings:
            bases = union([self.of(base) for base in owner.bases]) - {"builtins.set"}
            facts = [self._member(base, name, seen) for base in bases]
        return union([*facts, self.of((owner, name))])

    def _exported(self, stem: Path, name: str, seen: set[Fact]) -> Facts:
        found = NOTHING
        if module := self.project.module_at(stem):
            self._meet(module)
            bindings = module.final_bindings(module.top, name)
            found = union([self.of(binding) for binding in bindings])
            if not bindings:
                found = self._starred(module, name, seen)
        is_submodule = not found and name in self.project.submodules_of(stem)
        return frozenset([stem / name]) if is_submodule else found

    def _alias(self, node: ast.alias, module: Module) -> Facts:
        statement = module.parent[node]
        if not isinstance(statement, ast.ImportFrom):
            whole = node.name if node.asname else node.name.partition(".")[0]
            return self.imported(whole, 0, module)
        source = self.imported(statement.module or "", statement.level, module)
        return source if node.name == "*" else self.member(source, node.name)

    def _parameter(self, node: ast.arg, module: Module) -> Facts:
        arguments, scope = module.parent[node], module.scope_of[node]
        assert isinstance(arguments, ast.arguments) and scope.outer
        if node in (arguments.vararg, arguments.kwarg):
            return NOTHING
        facts = annotated(node.annotation, self, module) | self.of(module.value_of(node))
        is_first = [node] == [*arguments.posonlyargs, *arguments.args][:1]
        if is_first and is_method(scope.node, module):
            assert isinstance(scope.outer.node, ast.ClassDef)
            facts |= {scope.outer.node if node.arg == "cls" else Instance(scope.outer.node)}
        return facts


def _lambda_body(node: ast.AST) -> ast.expr | None:
    return node.body if isinstance(node, ast.Lambda) else None


def _is_property(node: ast.AST) -> bool:
    decorators = getattr(node, "decorator_list", [])
    return any(last_name(one).endswith(("property", "setter")) for one in decorators)


def _is_set_of_one(node: ast.expr) -> bool:
    return isinstance(node, ast.Set) and is_single(node.elts)


def _is_dict_view(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "attr", "") in ("keys", "items")


def _owners_by_attribute(module: Module) -> dict[str, set[ast.AST]]:
    owners: dict[str, set[ast.AST]] = defaultdict(set)
    for node in module.nodes:
        match node:
            case ast.ClassDef():
                for name in module.inner[node].variables:
                    owners[name].add(node)
            case ast.Attribute(value=ast.Name("self"), ctx=ast.Store()):
                outer = module.scope_of[node].outer
                owners[node.attr].add(outer.node if outer else node)
    return dict(owners)
