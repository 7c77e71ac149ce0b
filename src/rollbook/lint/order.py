"""The order of a set or a directory listing, where it reaches a result."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from rollbook.lint.catalog import BANNED, SET
from rollbook.lint.groups import GROUPERS, groups_reach_result
from rollbook.lint.loops import draws, is_mapping, order_carriers
from rollbook.lint.module import Module
from rollbook.lint.reach import Onward, later_reads, reaches_result
from rollbook.lint.rules import LISTING_ORDER, SET_ORDER, Breach
from rollbook.lint.syntax import (
    argument,
    is_single,
    last_name,
    targets_of,
)
from rollbook.lint.values import Values


def _words(text: str) -> set[str]:
    return set(text.split())


_LISTING_METHODS = {"iterdir", "glob", "rglob"}
_ORDER_FREE = _words("set frozenset len any all bool fsum prod gcd lcm mean fmean median")
_RANKING = {"sorted", "min", "max", "nsmallest", "nlargest"}
_KEEPS_ORDER = _words("""list tuple iter enumerate zip map filter reversed dict deque chain
    from_iterable fromkeys Counter OrderedDict zip_longest cycle permutations product pairwise
    accumulate groupby batched array fromiter tqdm join str repr format""")
_NUMBERS_ITEMS = {"enumerate", "zip", "zip_longest", "pairwise", "accumulate", "groupby", "batched"}
_USES_ORDER = _words("next islice reduce writelines writerow")
_PICKS = {"choice", "choices", "sample", "shuffle", "shuffled", "draw", "resolve_draw", "pick"}
_PUTS_IN_A_ROW = {*_RANKING, *_KEEPS_ORDER, *GROUPERS, *_USES_ORDER, *_PICKS, "extend"}
_SET_METHODS = _words("""union intersection difference symmetric_difference isdisjoint issubset
    issuperset difference_update intersection_update symmetric_difference_update""")
_SAFE_METHODS = _words("append extend remove count get clear setdefault update __getitem__")
_LENGTH_TESTS = {ast.Eq: "one", ast.LtE: "one", ast.NotEq: "more", ast.Gt: "more"}
_TYING_KEYS = _words("""len count abs get score points hp health cost speed initiative priority
    distance weight strength level""")
_UNIQUE_KEYS = {"str", "repr", "name", "id", "index", "key", "path", "value", "seat"}


def find(module: Module, values: Values) -> Iterator[Breach]:
    order = _Order(module, values)
    for node in module.nodes:
        if not isinstance(node, ast.expr):
            continue
        if SET in values.of(node) and order.of_set_matters(node):
            yield Breach(node, SET_ORDER, module.spelling(node))
        elif _is_listing(node, values) and reaches_result(node, module, order.onward):
            yield Breach(node, LISTING_ORDER, module.spelling(node))


def _is_listing(call: ast.expr, values: Values) -> bool:
    if not isinstance(call, ast.Call):
        return False
    if values.of(call.func):
        return any(BANNED.get(name) == LISTING_ORDER for name in values.names(call.func))
    match call.func:
        case ast.Attribute(value=ast.Call(func=maker), attr="walk"):
            return last_name(maker) == "Path"
    return getattr(call.func, "attr", "") in _LISTING_METHODS


@dataclass
class _Order:
    module: Module
    values: Values

    def of_set_matters(self, node: ast.expr) -> bool:
        """A set may be passed about freely; only what puts it in a row is followed."""
        parent = self.module.parent[node]
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_stored or (isinstance(node, ast.Set) and is_single(node.elts)):
            return False
        match parent:
            case ast.Attribute(attr="pop"):
                pass
            case ast.Assign(targets=[ast.Tuple(elts=parts) | ast.List(elts=parts)]):
                return not is_single(parts)
            case ast.AugAssign(op=ast.Add()) | ast.FormattedValue() | ast.YieldFrom():
                pass
            case ast.For() | ast.AsyncFor() | ast.comprehension() if node is parent.iter:
                pass
            case ast.Starred() | ast.BinOp(left=ast.Constant(value=str()), op=ast.Mod()):
                pass
            case ast.Call() if node in parent.args:
                called = last_name(parent.func)
                if called not in _PUTS_IN_A_ROW:
                    return False
                if self._is_ours(parent) or (called == "next" and node is not parent.args[0]):
                    return False
            case _:
                return False
        if _has_one_member(node, self.module):
            return False
        return reaches_result(node, self.module, self.onward)

    def onward(self, node: ast.AST, parent: ast.AST) -> Onward:
        """What becomes of `node`, whose items come in no fixed order."""
        match parent:
            case ast.For() | ast.AsyncFor():
                return self._through_loop(parent)
            case ast.comprehension() if node is parent.iter:
                whole = self.module.parent[parent]
                if draws(whole):
                    return None
                if isinstance(whole, ast.DictComp):
                    return self._table(whole)
                return [] if isinstance(whole, ast.SetComp) else [whole]
            case ast.Compare(comparators=[ast.List(elts=[]) | ast.Tuple(elts=[])]):
                return []
            case ast.Compare():
                is_lookup = isinstance(parent.ops[0], ast.In | ast.NotIn | ast.Is | ast.IsNot)
                return [] if is_lookup or is_mapping(node, self.module) else None
            case ast.If() | ast.While() | ast.IfExp() | ast.UnaryOp() | ast.Assert() | ast.Expr():
                return []
            case ast.comprehension():
                return []
            case ast.Starred():
                holder = self.module.parent[parent]
                if isinstance(holder, ast.Call):
                    return self._through_call(parent, holder)
                return [] if isinstance(holder, ast.Set) else [holder]
            case ast.BoolOp() | ast.BinOp(op=ast.Add() | ast.Mod()):
                return [parent]
            case ast.FormattedValue() | ast.JoinedStr():
                return [parent]
            case ast.AugAssign():
                return [] if node is parent.target else [parent.target]
            case ast.withitem(optional_vars=ast.expr() as target):
                return [target]
            case ast.Subscript(slice=ast.Slice(lower=None, upper=None)):
                return [parent]
            case ast.Attribute(attr="pop") if SET in self.values.of(node):
                return self._through_worklist(node, self.module.parent[parent])
            case ast.Attribute(attr="items" | "keys" | "values" | "copy"):
                return [self.module.parent[parent]]
            case ast.Attribute():
                return [] if parent.attr in _SAFE_METHODS else None
            case ast.Call():
                return self._through_call(node, parent)
        # Lookups, equality and canonical JSON all ignore a dict's order.
        return [] if is_mapping(node, self.module) else None

    def _through_call(self, node: ast.AST, call: ast.Call) -> Onward:
        called = last_name(call.func)
        receiver = getattr(call.func, "value", None)
        if called in _ORDER_FREE or called in _SET_METHODS:
            return []
        if called == "sum":
            return [call] if isinstance(argument(call, 1, "start"), ast.List | ast.Tuple) else []
        if called in _RANKING:
            return [call] if _may_tie(called, argument(call, None, "key")) else []
        if called in _NUMBERS_ITEMS:
            return None
        if called in GROUPERS:
            return None if groups_reach_result(call, self.module) else [call]
        if called in _KEEPS_ORDER:
            return self._table(call) if is_mapping(call, self.module) else [call]
        if receiver and called in ("update", "extend"):
            if called == "update" or SET in self.values.of(receiver):
                return []
            return order_carriers([ast.Expr(call)], set(), self.module)
        takes_in_order = called in _USES_ORDER or called in _PICKS
        return [] if is_mapping(node, self.module) and not takes_in_order else None

    def _through_loop(self, loop: ast.For | ast.AsyncFor) -> Onward:
        own = {node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)}
        carriers = order_carriers(loop.body, own, self.module)
        is_walk = isinstance(loop.iter, ast.Call) and last_name(loop.iter.func) == "walk"
        if is_walk and isinstance(loop.target, ast.Tuple) and len(loop.target.elts) == 3:
            _, folders, files = loop.target.elts
            if _is_sorted_within(folders, loop):
                return [] if last_name(files).startswith("_") else [files]
        return carriers

    def _through_worklist(self, pile: ast.AST, pop: ast.AST) -> Onward:
        """`while pile: item = pile.pop()` is a loop over the pile, as in a flood fill."""
        match self.module.parent[self.module.parent[pop]]:
            case ast.While(test, [ast.Assign([ast.Name(item)], value), *rest]) if value is pop:
                if ast.dump(test) == ast.dump(pile):
                    return order_carriers(rest, {item}, self.module)
        return None

    def _table(self, table: ast.AST) -> Onward:
        """A dict with its keys in no fixed order matters only if it is looped over."""
        parent = self.module.parent[table]
        if not isinstance(parent, ast.Assign | ast.AnnAssign):
            return [table]
        reads = [read for target in targets_of(parent) for read in later_reads(target, self.module)]
        return [read for read in reads if not isinstance(self.module.parent[read], ast.Assign)]

    def _is_ours(self, call: ast.Call) -> bool:
        """Whether the callee is a function of this file, in which the set is followed anyway."""
        callees = self.values.of(call.func)
        return any(isinstance(one, ast.AST) and one in self.module.scope_of for one in callees)


def _has_one_member(node: ast.expr, module: Module) -> bool:
    """Whether a test of its length, around `node` or just before it, leaves it one member."""
    below: ast.AST = node
    for above in module.ancestors(node):
        body = getattr(above, "body", [])
        block = body if isinstance(body, list) else [body]
        if below in block:
            if _length_test(getattr(above, "test", None), node) == "one":
                return True
            place = block.index(below)
            for earlier in block[max(place - 3, 0) : place]:
                match earlier:
                    case ast.Assert(test) if _length_test(test, node) == "one":
                        return True
                    case ast.If(test, [*_, ast.Raise() | ast.Return() | ast.Continue()]):
                        if _length_test(test, node) == "more":
                            return True
        below = above
    return False


def _length_test(test: ast.expr | None, node: ast.expr) -> str | None:
    match test:
        case ast.BoolOp(op=ast.And()) if "one" in [_length_test(one, node) for one in test.values]:
            return "one"
        case ast.Compare(ast.Call(ast.Name("len"), [sized]), [op], [ast.Constant(1)]):
            if ast.dump(sized) == ast.dump(node):
                return _LENGTH_TESTS.get(type(op))
    return None


def _is_sorted_within(folders: ast.expr, loop: ast.AST) -> bool:
    for node in ast.walk(loop):
        match node:
            case ast.Attribute(value=sorted_one, attr="sort"):
                pass
            case ast.Assign([ast.Subscript(value=sorted_one)], ast.Call(ast.Name("sorted"))):
                pass
            case _:
                continue
        if last_name(sorted_one) == last_name(folders):
            return True
    return False


def _may_tie(ranking: str, key: ast.expr | None) -> bool:
    """Whether two items may rank alike, so that the order they came in decides.

    People sort by names and pick the best by scores, so only a pick is doubted by default.
    """
    if key is None:
        return False
    if draws(key):
        return True
    measure = key.body if isinstance(key, ast.Lambda) else key
    if isinstance(measure, ast.UnaryOp):
        measure = measure.operand
    if isinstance(measure, ast.Tuple | ast.Name) and measure is not key:
        return False
    name = last_name(getattr(measure, "func", measure))
    if ranking == "sorted":
        return name in _TYING_KEYS
    return name not in _UNIQUE_KEYS
