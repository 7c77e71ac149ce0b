"""The orders in which the body of one module or function can run."""

from __future__ import annotations

import ast
import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from rollbook.lint.syntax import FUNCTIONS, parameters

ENTRY, EXIT = 0, 1


@dataclass
class _Jumps:
    """The steps that leave a loop, or that a `finally` holds up on their way out."""

    is_loop: bool
    steps: dict[type[ast.stmt], list[int]] = field(default_factory=dict)


class Flow:
    """A graph of numbered steps, each a syntax node. A `raise` does not lead to EXIT.

    Class bodies and comprehensions run in place; the bodies of nested functions do not.
    """

    def __init__(self, owner: ast.AST) -> None:
        self.nodes: list[ast.AST] = [owner, owner]
        self.after: list[list[int]] = [[], []]
        self.step_of: dict[ast.AST, int] = {}
        self._ends = [ENTRY]
        self._jumps: list[_Jumps] = []
        self._may_raise: list[list[int]] = []
        if isinstance(owner, FUNCTIONS):
            for parameter in parameters(owner.args):
                self._add(parameter)
        body = getattr(owner, "body", [])
        self._run(*(body if isinstance(body, list) else [body]))
        self._link(EXIT)

    def last_of(self, marks: Sequence[ast.AST]) -> list[int]:
        """For each step, a bit for each mark that may be the last one passed on the way there.

        Bit 0 says that a way passes none, and bit `n + 1` stands for `marks[n]`.
        """
        bits = {self.step_of[mark]: 2 << n for n, mark in enumerate(marks) if mark in self.step_of}
        masks = [1] + [0] * (len(self.nodes) - 1)
        waiting = [(0, ENTRY)]  # a way back waits for the next sweep, so that many share one
        while waiting:
            sweep, step = heapq.heappop(waiting)
            leaving = bits.get(step, masks[step])
            for following in self.after[step]:
                if leaving & ~masks[following]:
                    masks[following] |= leaving
                    heapq.heappush(waiting, (sweep + (following <= step), following))
        return masks

    def _add(self, node: ast.AST) -> int:
        step = self.step_of[node] = len(self.nodes)
        self.nodes.append(node)
        self.after.append([])
        self._link(step)
        self._ends = [step]
        return step

    def _link(self, step: int) -> None:
        for end in self._ends:
            self.after[end].append(step)

    def _run(self, *nodes: ast.AST | None) -> None:
        for node in nodes:
            if isinstance(node, ast.stmt) and self._may_raise:
                self._may_raise[-1] += self._ends
            if node is not None:
                self._run_one(node)

    def _run_one(self, node: ast.AST) -> None:
        match node:
            case ast.Name() | ast.alias():
                self._add(node)
            case ast.Constant() | ast.expr_context() | ast.operator() | ast.cmpop():
                pass
            case ast.Assign():
                self._run(node.value, *node.targets)
                self._add(node)
            case ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr():
                self._run(node.value, node.target)
                self._add(node)
            case ast.If():
                self._run(node.test)
                self._either([node.body, node.orelse])
            case ast.IfExp():
                self._run(node.test)
                self._either([[node.body], [node.orelse]])
            case ast.BoolOp():
                ends = []
                for value in node.values:
                    self._run(value)
                    ends += self._ends
                self._ends = ends
            case ast.While() | ast.For() | ast.AsyncFor():
                self._loop(node)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                self._comprehension(node.generators, [node.elt])
            case ast.DictComp():
                self._comprehension(node.generators, [node.key, node.value])
            case ast.Try() | ast.TryStar():
                self._try(node)
            case ast.Match():
                self._match(node)
            case ast.Return() | ast.Break() | ast.Continue():
                self._run(getattr(node, "value", None))
                self._add(node)
                self._jump(type(node))
            case ast.Raise():
                self._run(node.exc, node.cause)
                self._ends = []
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                self._run(*getattr(node, "decorator_list", []))
                self._run(*node.args.defaults, *node.args.kw_defaults)
                self._add(node)
            case _:
                self._run(*ast.iter_child_nodes(node))
                self._add(node)

    def _either(self, branches: Iterable[Sequence[ast.AST]]) -> None:
        start, ends = self._ends, []
        for branch in branches:
            self._ends = start
            self._run(*branch)
            ends += self._ends
        self._ends = list(dict.fromkeys(ends))

    def _loop(self, node: ast.While | ast.For | ast.AsyncFor) -> None:
        self._run(getattr(node, "iter", None))
        head = self._add(node)
        test = getattr(node, "test", None)
        self._run(test)
        finished = [] if isinstance(test, ast.Constant) and test.value else self._ends
        self._jumps.append(_Jumps(is_loop=True))
        self._run(getattr(node, "target", None), *node.body)
        jumps = self._jumps.pop().steps
        self._ends = self._ends + jumps.get(ast.Continue, [])
        self._link(head)
        self._ends = finished
        self._run(*node.orelse)
        self._ends = self._ends + jumps.get(ast.Break, [])

    def _comprehension(self, clauses: list[ast.comprehension], results: list[ast.expr]) -> None:
        if not clauses:
            self._run(*results)
            return
        self._run(clauses[0].iter)
        head = self._add(clauses[0])
        self._run(clauses[0].target)
        for condition in clauses[0].ifs:
            self._run(condition)
            self._link(head)
        self._comprehension(clauses[1:], results)
        self._link(head)
        self._ends = [head]

    def _try(self, node: ast.Try | ast.TryStar) -> None:
        if node.finalbody:
            self._jumps.append(_Jumps(is_loop=False))
        self._may_raise.append([])
        self._run(*node.body)
        raised = list(dict.fromkeys(self._may_raise.pop()))
        self._run(*node.orelse)
        ends = self._ends
        for handler in node.handlers:
            self._ends = raised
            self._run(handler.type)
            self._add(handler)
            self._run(*handler.body)
            ends = ends + self._ends
        self._ends = ends
        if node.finalbody:
            held = self._jumps.pop().steps
            self._ends = ends + [step for steps in held.values() for step in steps] or raised
            self._run(*node.finalbody)
            finished = self._ends
            for kind in held:
                self._ends = finished
                self._jump(kind)
            self._ends = finished if ends else []

    def _match(self, node: ast.Match) -> None:
        self._run(node.subject)
        branches: list[list[ast.AST]] = [
            [case.pattern, *filter(None, [case.guard]), *case.body] for case in node.cases
        ]
        last = node.cases[-1]
        catches_all = isinstance(last.pattern, ast.MatchAs) and not last.pattern.pattern
        self._either(branches if catches_all and not last.guard else [*branches, []])

    def _jump(self, kind: type[ast.stmt]) -> None:
        for jumps in reversed(self._jumps):
            if kind is not ast.Return or not jumps.is_loop:
                jumps.steps.setdefault(kind, []).extend(self._ends)
                break
        else:
            self._link(EXIT)
        self._ends = []
