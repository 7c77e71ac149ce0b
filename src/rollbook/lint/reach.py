"""Whether a value that differs from run to run can reach a result."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from rollbook.lint.flow import EXIT
from rollbook.lint.module import Module
from rollbook.lint.syntax import (
    last_name,
    targets_of,
)

Onward: TypeAlias = Sequence[ast.AST] | None
"""The nodes that carry a value on: none if it ends here harmlessly, and None if it is a result."""

_LOGGER = re.compile(r"(^|_)(log|logger|logging|warnings)$", re.IGNORECASE)
_LOG_LEVELS = {"debug", "info", "warning", "warn", "error", "exception", "critical", "log"}


def reaches_result(
    start: ast.AST, module: Module, onward: Callable[[ast.AST, ast.AST], Onward]
) -> bool:
    """Follow `start` through variables. `onward(node, parent)` judges each other use."""
    waiting, seen = [start], {start}
    while waiting:
        node = waiting.pop()
        parent = module.parent[node]
        carriers: Onward
        if isinstance(getattr(node, "ctx", None), ast.Store):
            carriers = later_reads(node, module) if _is_followed(node, module) else None
        elif only_describes(node, module):
            carriers = []
        elif isinstance(parent, ast.Assign | ast.AnnAssign):
            carriers = targets_of(parent)
        elif isinstance(parent, ast.NamedExpr):
            carriers = [parent, parent.target]
        elif isinstance(parent, ast.IfExp) and node is not parent.test:
            carriers = [parent]
        else:
            carriers = onward(node, parent)
        if carriers is None:
            return True
        waiting += [one for one in carriers if one not in seen]
        seen.update(carriers)
    return False


def only_describes(node: ast.AST, module: Module) -> bool:
    """Whether `node` goes into the text of an error, a log or a repr."""
    below = node
    for above in module.ancestors(node):
        match above:
            case ast.Raise() | ast.FunctionDef(name="__repr__" | "__dir__"):
                return True
            case ast.Assert() if below is above.msg:
                return True
            case ast.Call(func=ast.Attribute(value=owner, attr=level)) if level in _LOG_LEVELS:
                if _LOGGER.search(last_name(owner)):
                    return True
        below = above
    return False


def later_reads(place: ast.AST, module: Module) -> list[ast.Name]:
    """The reads that see what was put in a variable at `place`, before it is sorted or replaced."""
    variable = module.variable_of.get(place)
    if variable is None:
        return []
    sorts = {read for read in variable.reads if _is_sorted_in_place(read, module)}
    stops = {*variable.bindings, *sorts} - {place}
    reads = [read for read in variable.reads if read not in sorts]
    flow = module.flow(place)
    if not stops or not reads or place not in flow.step_of:
        return reads
    waiting, reached = [flow.step_of[place]], set()
    while waiting:
        for step in flow.after[waiting.pop()]:
            if step not in reached and flow.nodes[step] not in stops:
                reached.add(step)
                waiting.append(step)
    return [read for read in reads if flow.step_of.get(read, EXIT) in reached]


def _is_sorted_in_place(node: ast.AST, module: Module) -> bool:
    return getattr(module.parent[node], "attr", None) == "sort"


def is_sorted_later(place: ast.AST, module: Module) -> bool:
    """Whether a later statement of the same function sorts `place`, such as `self.names`."""
    flow, text = module.flow(place), ast.unparse(place)
    return any(
        isinstance(node, ast.Attribute) and node.attr == "sort" and ast.unparse(node.value) == text
        for node in flow.nodes[flow.step_of.get(place, len(flow.nodes)) :]
    )


def _is_followed(target: ast.AST, module: Module) -> bool:
    """Whether all that becomes of a stored value can be seen. If nothing reads it, it cannot."""
    if not isinstance(target, ast.Name):
        return is_sorted_later(target, module)
    variable = module.variable_of.get(target)
    in_class = isinstance(module.scope_of[target].node, ast.ClassDef)
    return variable is not None and bool(variable.reads) and not in_class
