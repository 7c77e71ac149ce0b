"""Which calls spend a seed: those of `rollbook.chance`, and functions built on them."""

from __future__ import annotations

import ast

from rollbook.lint import catalog
from rollbook.lint.calls import arguments_of
from rollbook.lint.flow import EXIT
from rollbook.lint.module import Module, Variable
from rollbook.lint.places import call_behind, depends_on, place_of, stored_by
from rollbook.lint.syntax import FUNCTIONS, argument, last_name
from rollbook.lint.values import Values


class Spending:
    def __init__(self, values: Values) -> None:
        self._values = values
        self._spent_parameters: dict[ast.AST, list[ast.arg]] = {}
        self._captured: dict[ast.AST, ast.expr | None] = {}
        self._threading: dict[ast.AST, bool] = {}

    def seed_of(self, call: ast.Call) -> ast.expr | None:
        if self._is_primitive(call):
            return argument(call, 0, "seed")
        if function := self._callee(call):
            for parameter, value in arguments_of(call, function, self._values.home[function]):
                if parameter in self._spends(function):
                    return value
        return None

    def captured_seed_of(self, call: ast.Call) -> ast.expr | None:
        """The seed that `call` spends by way of a closure, as the closure spells it."""
        function, module = self._callee(call), self._values.home[call]
        if function is None or function not in module.inner:
            return None
        if getattr(function, "decorator_list", None):
            return None  # it may be cached
        seed = self._captures(function)
        if seed is None:
            return None
        # Closures that have left the function that made them may each have a seed of their own.
        owners = {variable.scope.owner for variable in _variables_in(seed, module)}
        return seed if owners <= {*module.ancestors(call)} else None

    def returns_next_seed(self, call: ast.Call) -> bool:
        """Whether `call` gives `(next_seed, value)`."""
        function = self._callee(call)
        return self._is_primitive(call) or (function is not None and self._threads(function))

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

    def _callee(self, call: ast.Call) -> ast.AST | None:
        functions = [one for one in self._values.of(call.func) if isinstance(one, FUNCTIONS)]
        return functions[0] if len(functions) == 1 else None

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

    def _captures(self, function: ast.AST) -> ast.expr | None:
        """A seed of an outer function that this one spends and does not renew."""
        if function not in self._captured:
            self._captured[function] = None
            calls = [one for one in self._steps(function) if type(one) is ast.Call]
            seeds = [self.seed_of(call) or self.captured_seed_of(call) for call in calls]
            stale = [seed for seed in seeds if seed and self._stays_the_same(seed, function)]
            self._captured[function] = stale[0] if stale else None
        return self._captured[function]

    def _stays_the_same(self, seed: ast.expr, function: ast.AST) -> bool:
        module = self._values.home[function]
        place = place_of(seed, module)
        if not place or not isinstance(place[0], Variable) or place[0].scope is module.top:
            return False
        for variable in _variables_in(seed, module):
            writers = {module.scope_of[one].owner for one in variable.bindings + variable.updates}
            if function in writers or writers != {variable.scope.owner}:
                return False  # it is the function's own, or is renewed by `nonlocal`
        stores = filter(None, [stored_by(step, module) for step in self._steps(function)])
        # Anything that it calls may renew `model.seed`, unless the next seed is left to the caller.
        is_plain = len(place) == 1 or self._threads(function)
        return is_plain and not any(depends_on(place, stored) for stored in stores)

    def _threads(self, function: ast.AST) -> bool:
        if function not in self._threading:
            self._threading[function] = False
            results = [one.value for one in self._steps(function) if isinstance(one, ast.Return)]
            if isinstance(function, ast.Lambda):
                results = [function.body]
            self._threading[function] = any(map(self._starts_with_next_seed, results))
        return self._threading[function]

    def _starts_with_next_seed(self, result: ast.expr | None) -> bool:
        if isinstance(result, ast.Call):
            return self.returns_next_seed(result)
        if isinstance(result, ast.Tuple) and result.elts and isinstance(result.elts[0], ast.Name):
            module = self._values.home[result]
            calls = [call_behind(one, module) for one in module.bindings_for(result.elts[0])]
            return any(self.returns_next_seed(call) for call in calls if call)
        return False


def _variables_in(seed: ast.expr, module: Module) -> list[Variable]:
    return [module.variable_of[node] for node in ast.walk(seed) if node in module.variable_of]
