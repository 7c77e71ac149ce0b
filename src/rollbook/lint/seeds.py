"""Seed threading: each seed is spent once, and the last one is kept."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import TypeAlias

from rollbook.lint import catalog
from rollbook.lint.calls import arguments_of
from rollbook.lint.facts import key_of
from rollbook.lint.flow import EXIT, Flow
from rollbook.lint.module import Module
from rollbook.lint.reach import only_describes
from rollbook.lint.rules import SEED_DROPPED, SEED_REUSED, Breach
from rollbook.lint.syntax import (
    FUNCTIONS,
    argument,
    last_name,
    targets_of,
)
from rollbook.lint.values import Values

Place: TypeAlias = tuple[object, ...]
"""Where a seed is kept: a variable, then the attributes, keys and `split` labels below it."""

_SEED_MAKERS = {"split", "lcg_seed", "daily_seed", "Seed", "word", "below", "roll"}


class Spending:
    """Which calls spend a seed: those of `rollbook.chance`, and functions built on them."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self._spent_parameters: dict[ast.AST, list[ast.arg]] = {}
        self._threads: dict[ast.AST, bool] = {}

    def seed_of(self, call: ast.Call) -> ast.expr | None:
        if self._is_primitive(call):
            return argument(call, 0, "seed")
        for function in self._callees(call):
            for parameter, value in arguments_of(call, function, self._values.home[function]):
                if parameter in self._spends(function):
                    return value
        return None

    def returns_next_seed(self, call: ast.Call) -> bool:
        """Whether `call` gives `(next_seed, value)`."""
        return self._is_primitive(call) or any(map(self._returns_next_seed, self._callees(call)))

    def _is_primitive(self, call: ast.Call) -> bool:
        if callees := self._values.of(call.func):
            return not callees.isdisjoint(catalog.SEED_SPENDERS)
        # A generator of unknown origin is known by its use: `seed, value = it.step(seed)`.
        match call, self._values.home[call].parent[call]:
            case ast.Call(ast.Attribute(attr="step"), [seed], []), parent:
                is_pair = [len(getattr(one, "elts", ())) for one in getattr(parent, "targets", ())]
                is_ours = "rollbook" in self._values.home[call].imported
                return "seed" in last_name(seed).lower() and (is_ours or is_pair == [2])
        return False

    def _callees(self, call: ast.Call) -> list[ast.AST]:
        functions = [one for one in self._values.of(call.func) if isinstance(one, FUNCTIONS)]
        return list(functions) if len(functions) == 1 else []

    def _steps(self, function: ast.AST) -> list[ast.AST]:
        return self._values.home[function].flow_in(function).nodes[EXIT + 1 :]

    def _spends(self, function: ast.AST) -> list[ast.arg]:
        if function not in self._spent_parameters:
            self._spent_parameters[function] = []  # the answer for a recursive call
            module = self._values.home[function]
            seeds = [self.seed_of(one) for one in self._steps(function) if type(one) is ast.Call]
            self._spent_parameters[function] = [
                binding
                for seed in seeds
                if isinstance(seed, ast.Name)
                for binding in module.bindings_for(seed)
                if isinstance(binding, ast.arg)
            ]
        return self._spent_parameters[function]

    def _returns_next_seed(self, function: ast.AST) -> bool:
        if function not in self._threads:
            self._threads[function] = False
            results = [one.value for one in self._steps(function) if isinstance(one, ast.Return)]
            if isinstance(function, ast.Lambda):
                results = [function.body]
            self._threads[function] = any(map(self._starts_with_next_seed, results))
        return self._threads[function]

    def _starts_with_next_seed(self, result: ast.expr | None) -> bool:
        if isinstance(result, ast.Call):
            return self.returns_next_seed(result)
        if isinstance(result, ast.Tuple) and result.elts and isinstance(result.elts[0], ast.Name):
            module = self._values.home[result]
            for binding in module.bindings_for(result.elts[0]):
                match module.parent.get(module.parent[binding]):
                    case ast.Assign([ast.Tuple([first, *_])], ast.Call() as call):
                        if first is binding and self.returns_next_seed(call):
                            return True
        return False


def find(module: Module, spending: Spending) -> Iterator[Breach]:
    spends: dict[Flow, dict[ast.AST, ast.expr]] = {}
    for call in module.nodes:
        if isinstance(call, ast.Call) and (seed := spending.seed_of(call)):
            spends.setdefault(module.flow(call), {})[call] = seed
            how = _how_dropped(call, seed, module) if spending.returns_next_seed(call) else None
            if how and not _is_disposable(seed, module):
                yield Breach(call, SEED_DROPPED, how)
    for flow, seeds in spends.items():
        yield from _reuses(flow, seeds, module)


def _place(node: ast.AST | None, module: Module) -> Place | None:
    below: object
    match node:
        case ast.Name() | ast.arg() if node in module.variable_of:
            return (module.variable_of[node],)
        case ast.Name():
            return (node.id,)
        case ast.Attribute(value=owner, attr=below):
            pass
        case ast.Subscript(value=owner, slice=key):
            below = ("key", key.value) if isinstance(key, ast.Constant) else _place(key, module)
        case ast.Call(ast.Attribute(value=owner, attr="split"), [label]):
            below = ("split", label.value) if type(label) is ast.Constant else _place(label, module)
        case _:
            return None
    above = _place(owner, module)
    return None if above is None or below is None else (*above, below)


def _depends_on(place: Place, stored: Place) -> bool:
    indexes = [part for part in place if isinstance(part, tuple)]
    return place[: len(stored)] == stored or any(_depends_on(one, stored) for one in indexes)


def _copies(node: ast.AST, module: Module) -> list[tuple[Place, Place]]:
    """Each place that an assignment fills straight from another, with that other."""
    if not isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr):
        return []
    pairs = []
    for target in targets_of(node):
        if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
            pairs += list(zip(target.elts, node.value.elts, strict=False))
        elif node.value:
            pairs.append((target, node.value))
    places = [(_place(target, module), _place(value, module)) for target, value in pairs]
    stored = [target for target, _ in places if target]
    return [
        (target, value)
        for target, value in places
        if target and value and not any(_depends_on(value, one) for one in stored)
    ]


def _reuses(flow: Flow, seeds: dict[ast.AST, ast.expr], module: Module) -> Iterator[Breach]:
    """Walk on from each spend and each copy, with the places that hold that same seed."""
    spent = {call: place for call, seed in seeds.items() if (place := _place(seed, module))}
    copies = [_copies(node, module) for node in flow.nodes]
    stores = [_stored_by(node, module) for node in flow.nodes]
    waiting: list[tuple[int, frozenset[Place], ast.AST | None]] = [
        (flow.step_of[call], frozenset([place]), call)
        for call, place in spent.items()
        if call in flow.step_of
    ]
    for step, pairs in enumerate(copies):
        for pair in pairs:
            if any(place in spent.values() for place in pair):
                waiting.append((step, frozenset(pair), None))
    seen = set()
    first_spender: dict[ast.AST, ast.AST] = {}
    while waiting:
        step, places, spender = waiting.pop()
        node = flow.nodes[step]
        if stored := stores[step]:
            places = frozenset(one for one in places if not _depends_on(one, stored))
        if len(places) < 4:  # a bound on the states of the search; seeds have few names
            places |= {target for target, source in copies[step] if source in places}
        if spender is None and spent.get(node) in places:
            spender = node
        for following in flow.after[step] if len(places) > (spender is None) else ():
            if spender is not None and spent.get(flow.nodes[following]) in places:
                if not _exclude_each_other(spender, flow.nodes[following], module):
                    first_spender.setdefault(flow.nodes[following], spender)
            elif (state := (following, places, spender is None)) not in seen:
                seen.add(state)
                waiting.append((following, places, spender))
    for call, first in first_spender.items():
        when = "the last time round" if call is first else f"on line {seeds[first].lineno}"
        yield Breach(seeds[call], SEED_REUSED, f"{module.spelling(seeds[call])} was spent {when}")


def _exclude_each_other(one: ast.AST, other: ast.AST, module: Module) -> bool:
    """Whether two nodes sit under opposite tests, as `if a:` and then `if not a:`."""
    mine, theirs = _conditions(one, module), _conditions(other, module)
    in_loop = any(isinstance(above, ast.For | ast.While) for above in module.ancestors(one))
    return not in_loop and any(theirs.get(test, value) != value for test, value in mine.items())


def _conditions(node: ast.AST, module: Module) -> dict[str, str]:
    """What the tests around `node` say: each expression's text, with its value or its truth."""
    known = {}
    for above in module.ancestors(node):
        if isinstance(above, ast.If) and node in above.body:
            match above.test:
                case ast.UnaryOp(ast.Not(), subject):
                    known[f"bool({ast.unparse(subject)})"] = "False"
                case ast.Compare(subject, [ast.Eq()], [ast.Constant(value)]):
                    known[ast.unparse(subject)] = repr(value)
                case subject:
                    known[f"bool({ast.unparse(subject)})"] = "True"
        node = above
    return known


def _stored_by(node: ast.AST, module: Module) -> Place | None:
    match node:
        case ast.Call(ast.Attribute(value=owner), [ast.Name() as given]):
            # As in `self.keep(next_seed)`, after which `self.seed` may well be new.
            is_next = any(_seed_before(one, module) for one in module.bindings_for(given))
            return _place(owner, module) if is_next else None
    if isinstance(getattr(node, "ctx", None), ast.Store):
        return _place(node, module)
    if isinstance(node, ast.MatchAs) and node in module.variable_of:
        return (module.variable_of[node],)
    return None


def _how_dropped(call: ast.Call, seed: ast.expr, module: Module) -> str | None:
    lost = f"the seed that follows {module.spelling(seed)}"
    parent = module.parent[call]
    if isinstance(parent, ast.Expr) or _is_value_only(parent):
        return f"{lost} is thrown away"
    match parent:
        case ast.Assign(targets=[ast.Tuple([target, *rest]) | ast.List([target, *rest])]):
            place = _place(seed, module)
            if place and place in [_place(one, module) for one in rest]:
                return "the next seed comes first in the pair, and here it is taken second"
        case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
            pass
        case _:
            return None
    if isinstance(target, ast.Name) and (target.id == "_" or _is_lost(target, module)):
        return f"{lost} is not always kept" if module.reads_of(target) else f"{lost} is never kept"
    return None


def _is_disposable(seed: ast.expr, module: Module) -> bool:
    """Whether this chain of seeds began in this function, as with `seed.split("deck")`."""
    waiting: list[ast.AST | None] = [seed]
    seen = set()
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and (bindings := module.bindings_for(node)):
            for binding in bindings:
                if not module.is_private(binding) or isinstance(binding, ast.arg):
                    return False
                if binding not in seen:
                    seen.add(binding)
                    waiting.append(module.value_of(binding) or _seed_before(binding, module))
        elif isinstance(node, ast.Call):
            if last_name(node.func) not in _SEED_MAKERS:
                return False
        elif node is not seed or not isinstance(node, ast.Constant):
            return False
    return True


def _seed_before(binding: ast.AST, module: Module) -> ast.expr | None:
    """The `old` of `binding, value = spend(old, ...)`."""
    match module.parent.get(module.parent[binding]):
        case ast.Assign([ast.Tuple([first, *_])], ast.Call() as call) if first is binding:
            return argument(call, 0, "seed")
    return None


def _is_value_only(node: ast.AST) -> bool:
    return isinstance(node, ast.Subscript) and key_of(node.slice) == 1


def _is_lost(target: ast.Name, module: Module) -> bool:
    """Whether some way through the function ends, or overwrites `target`, without keeping it."""
    if not module.is_private(target):
        return False
    flow, variable = module.flow(target), module.variable_of[target]
    if any(read not in flow.step_of for read in variable.reads):
        return False  # an inner function has it
    waiting, seen = [flow.step_of[target]], set()
    while waiting:
        for step in flow.after[waiting.pop()]:
            node = flow.nodes[step]
            if step == EXIT:
                return True
            if isinstance(node, ast.Name) and module.variable_of.get(node) is variable:
                is_update = isinstance(module.parent[node], ast.AugAssign)
                if isinstance(node.ctx, ast.Store) and not is_update:
                    if not _exclude_each_other(target, node, module):
                        return True
                elif _keeps(node, module):
                    continue
            if step not in seen:
                seen.add(step)
                waiting.append(step)
    return False


def _keeps(read: ast.Name, module: Module) -> bool:
    parent = module.parent[read]
    match parent:
        case ast.Assign(targets=[ast.Name() as copy]) if module.is_private(copy):
            return bool(module.reads_of(copy))
    is_printed = isinstance(parent, ast.Call) and last_name(parent.func) == "print"
    is_looked_at = is_printed or isinstance(parent, ast.Compare | ast.FormattedValue)
    return not (is_looked_at or _is_value_only(parent) or only_describes(read, module))
