"""Questions that one syntax node answers by itself."""

from __future__ import annotations

import ast

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def last_name(node: ast.AST) -> str:
    """The `c` of `a.b.c`, or of plain `c`."""
    return getattr(node, "attr", None) or getattr(node, "id", "")


def argument(call: ast.Call, position: int | None, *keywords: str) -> ast.expr | None:
    if position is not None and position < len(call.args):
        return call.args[position]
    return next((one.value for one in call.keywords if one.arg in keywords), None)


def parameters(arguments: ast.arguments) -> list[ast.arg]:
    starred = [one for one in (arguments.vararg, arguments.kwarg) if one]
    return [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, *starred]


def targets_of(assignment: ast.Assign | ast.AnnAssign | ast.NamedExpr) -> list[ast.expr]:
    return assignment.targets if isinstance(assignment, ast.Assign) else [assignment.target]


def is_single(parts: list[ast.expr]) -> bool:
    return len(parts) == 1 and not isinstance(parts[0], ast.Starred)
