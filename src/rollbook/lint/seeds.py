"""Seed threading: each seed is spent once, and the last one is kept."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from rollbook.lint.facts import key_of
from rollbook.lint.flow import EXIT, Flow
from rollbook.lint.module import Module
from rollbook.lint.places import Place, copied_by, depends_on, place_of, seed_before, stored_by
from rollbook.lint.reach import only_describes
from rollbook.lint.rules import SEED_DROPPED, SEED_REUSED, Breach
from rollbook.lint.spending import Spending
from rollbook.lint.syntax import (
    last_name,
)

_SEED_MAKERS = {"split", "lcg_seed", "daily_seed", "Seed", "word", "below", "roll"}


class _Spend(NamedTuple):
    seed: ast.expr
    at: ast.expr
    """Where to point: at the seed, or at the call of the closure that spends it."""


def find(module: Module, spending: Spending) -> Iterator[Breach]:
    spends: dict[Flow, dict[ast.AST, _Spend]] = {}
    for call in module.nodes:
        if not isinstance(call, ast.Call):
            continue
        if seed := spending.seed_of(call):
            spends.setdefault(module.flow(call), {})[call] = _Spend(seed, at=seed)
            how = _how_dropped(call, seed, module) if spending.returns_next_seed(call) else None
            if how and not _is_disposable(seed, module):
                yield Breach(call, SEED_DROPPED, how)
        elif seed := spending.captured_seed_of(call):
            spends.setdefault(module.flow(call), {})[call] = _Spend(seed, at=call)
    for flow, within in spends.items():
        yield from _reuses(flow, within, module)


def _reuses(flow: Flow, spends: dict[ast.AST, _Spend], module: Module) -> Iterator[Breach]:
    """Walk on from each spend and each copy, with the places that hold that same seed."""
    spent = {call: place for call, one in spends.items() if (place := place_of(one.seed, module))}
    copies = [copied_by(node, module) for node in flow.nodes]
    stores = [stored_by(node, module) for node in flow.nodes]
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
            places = frozenset(one for one in places if not depends_on(one, stored))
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
        when = "the last time round" if call is first else f"on line {spends[first].at.lineno}"
        seed, at = spends[call]
        yield Breach(at, SEED_REUSED, f"{module.spelling(seed)} was spent {when}")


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


def _how_dropped(call: ast.Call, seed: ast.expr, module: Module) -> str | None:
    lost = f"the seed that follows {module.spelling(seed)}"
    parent = module.parent[call]
    if isinstance(parent, ast.Expr) or _is_value_only(parent):
        return f"{lost} is thrown away"
    match parent:
        case ast.Assign(targets=[ast.Tuple([target, *rest]) | ast.List([target, *rest])]):
            place = place_of(seed, module)
            if place and place in [place_of(one, module) for one in rest]:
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
                    waiting.append(module.value_of(binding) or seed_before(binding, module))
        elif isinstance(node, ast.Call):
            if last_name(node.func) not in _SEED_MAKERS:
                return False
        elif node is not seed or not isinstance(node, ast.Constant):
            return False
    return True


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
