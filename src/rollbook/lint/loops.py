"""Whether the body of a loop cares in what order its items come."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from rollbook.lint.module import Module
from rollbook.lint.reach import Onward, is_sorted_later, later_reads, only_describes
from rollbook.lint.syntax import (
    last_name,
)

_DRAWS = {
    *("roll", "rolls", "below", "random", "chance", "choice", "sample", "shuffle", "draw", "word"),
    *("resolve_die", "resolve_dice", "resolve_draw", "rnd", "randint", "randrange", "uniform"),
    *("next", "popleft", "popitem", "heappop"),
}
_COMMUTING_METHODS = {"add", "discard", "remove", "update", "setdefault", "pop", "unlink", "close"}
_MAPPINGS = {"dict", "fromkeys", "Counter", "defaultdict"}
_SEQUENCES = (ast.List, ast.Tuple, ast.ListComp, ast.JoinedStr)


def draws(node: ast.AST) -> bool:
    """Whether `node` takes the next of something, so that who asks first gets another answer."""
    return any(
        isinstance(call, ast.Call)
        and (last_name(call.func) in _DRAWS or (last_name(call.func) == "pop" and not call.args))
        for call in ast.walk(node)
    )


def is_mapping(node: ast.AST | None, module: Module) -> bool:
    """Whether `node` is plainly a dict: one being made, or a variable that was given one."""
    made = [node]
    if isinstance(node, ast.Name) and node in module.variable_of:
        made = list(map(module.value_of, module.variable_of[node].bindings))
    return all(
        isinstance(one, ast.Dict | ast.DictComp)
        or (isinstance(one, ast.Call) and last_name(one.func) in _MAPPINGS)
        for one in made
    )


def order_carriers(body: list[ast.stmt], own: set[str], module: Module) -> Onward:
    """The later reads of lists that `body` fills, or None if the order shows in another way.

    `own` names the variables that hold the current item.
    """
    loop = _Loop({node for statement in body for node in ast.walk(statement)}, own, module)
    if any(map(draws, body)) or not all(map(loop.commutes, body)):
        return None
    leaves_early = any(isinstance(node, ast.Break | ast.Return) for node in loop.inside)
    return None if leaves_early and loop.gathers else loop.carriers


@dataclass
class _Loop:
    inside: set[ast.AST]
    own: set[str]
    module: Module
    carriers: list[ast.AST] = field(default_factory=list)
    gathers: bool = False

    def commutes(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Pass() | ast.Continue() | ast.Break() | ast.Raise() | ast.Assert():
                return True
            case ast.Delete():
                return True
            case ast.Return():
                return not self._varies(statement)
            case ast.If() if _is_best(statement):
                self.gathers = True
                return True
            case ast.If() | ast.While() | ast.For() | ast.With() | ast.Try():
                if isinstance(statement, ast.For):
                    self.own |= _names(statement.target)
                return all(map(self.commutes, _blocks(statement)))
            case ast.Assign():
                return all(self._assigns(one, statement.value) for one in statement.targets)
            case ast.AnnAssign():
                return self._assigns(statement.target, statement.value or ast.Constant(None))
            case ast.AugAssign():
                self.gathers = True
                if self._is_read_part_way(statement.target):
                    return False
                return not self._joins(statement) or self._fills(statement.target)
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner, attr=method))):
                if only_describes(owner, self.module):
                    return True
                self.gathers = True
                if method in ("append", "extend"):
                    return self._fills(owner)
                return method in _COMMUTING_METHODS
        return False

    def _varies(self, node: ast.AST) -> bool:
        return bool(_names(node) & self.own)

    def _assigns(self, target: ast.expr, value: ast.expr) -> bool:
        if isinstance(target, ast.Tuple | ast.List):
            return all(self._assigns(part, value) for part in target.elts)
        if isinstance(target, ast.Subscript) and is_mapping(target.value, self.module):
            self._fills(target.value)
        if isinstance(value, ast.Constant):
            return True
        if _keeps_a_total(target, value):
            self.gathers = True
            return True
        if isinstance(target, ast.Name):
            self.own.add(target.id)
            return all(read in self.inside for read in later_reads(target, self.module))
        # Each item has a slot of its own, as in `score[seat] = 0`.
        self.gathers = True
        return self._varies(target)

    def _is_read_part_way(self, total: ast.expr) -> bool:
        variable = self.module.variable_of.get(total)
        if variable is None or all(binding in self.inside for binding in variable.bindings):
            return False
        return any(one in self.inside and type(one.ctx) is ast.Load for one in variable.reads)

    def _joins(self, statement: ast.AugAssign) -> bool:
        """Whether `+=` is on text or a list, as against a number."""
        made: list[ast.expr | None] = [statement.value]
        if variable := self.module.variable_of.get(statement.target):
            made += map(self.module.value_of, variable.bindings)
        return isinstance(statement.op, ast.Add) and any(map(_is_sequence, made))

    def _fills(self, owner: ast.expr) -> bool:
        variable = self.module.variable_of.get(owner)
        if variable is None:
            is_slot = isinstance(owner, ast.Subscript) and last_name(owner.slice) in self.own
            return is_slot or is_sorted_later(owner, self.module)
        if all(binding in self.inside for binding in variable.bindings):
            return True
        self.carriers += [one for one in later_reads(owner, self.module) if one not in self.inside]
        is_given = any(isinstance(binding, ast.arg) for binding in variable.bindings)
        return not is_given or is_sorted_later(owner, self.module)


def _blocks(statement: ast.stmt) -> list[ast.stmt]:
    holders = [statement, *getattr(statement, "handlers", [])]
    parts = ("body", "orelse", "finalbody")
    return [inner for one in holders for part in parts for inner in getattr(one, part, [])]


def _names(node: ast.AST) -> set[str]:
    return {one.id for one in ast.walk(node) if isinstance(one, ast.Name)}


def _is_sequence(node: ast.expr | None) -> bool:
    match node:
        case ast.Constant(value=str() | bytes()) | ast.Call(ast.Name("str" | "list" | "tuple")):
            return True
        case ast.BinOp(op=ast.Add()):
            return _is_sequence(node.left) or _is_sequence(node.right)
    return isinstance(node, _SEQUENCES)


def _keeps_a_total(target: ast.expr, value: ast.expr) -> bool:
    """As in `best = max(best, x)` or `total = total + x`."""
    match value:
        case ast.Call(func, parts, []) if last_name(func) in ("min", "max", "gcd", "lcm"):
            pass
        case ast.BinOp(op=ast.Add() | ast.BitOr() | ast.BitAnd()) if not _is_sequence(value):
            parts = [value.left, value.right]
        case ast.BoolOp(values=parts):
            pass
        case _:
            return False
    return ast.unparse(target) in map(ast.unparse, parts)


def _is_best(statement: ast.If) -> bool:
    """As in `if x > best: best = x`, which keeps the measure and not what had it."""
    match statement:
        case ast.If(ast.Compare(left, [_], [right]), [ast.Assign([target], value)], []):
            return {*map(ast.unparse, (left, right))} == {*map(ast.unparse, (target, value))}
    return False
