"""Static checks that find a second source of randomness. Source is read and never run."""

from rollbook.lint.rules import Finding
from rollbook.lint.run import lint_paths, lint_source

__all__ = ["Finding", "lint_paths", "lint_source"]
