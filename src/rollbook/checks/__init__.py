"""Run-time checks: the guard against outside randomness, and the check of a whole game."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rollbook.checks.conformance import check
    from rollbook.checks.guarding import OutsideRandomnessError, guard
    from rollbook.checks.report import CheckError, Fault, Report
    from rollbook.checks.transcript import playthrough

__all__ = [
    "CheckError",
    "Fault",
    "OutsideRandomnessError",
    "Report",
    "check",
    "guard",
    "playthrough",
]

_HOMES = {
    "CheckError": "report",
    "Fault": "report",
    "OutsideRandomnessError": "guarding",
    "Report": "report",
    "check": "conformance",
    "guard": "guarding",
    "playthrough": "transcript",
}


def __getattr__(name: str) -> Any:
    # On demand, since the pytest plugin brings this package into every test run.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
