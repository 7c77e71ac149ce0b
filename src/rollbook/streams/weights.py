"""Turning weights into the faces of one die."""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from rollbook.errors import InvalidTypeError, InvalidValueError, shown
from rollbook.streams.arguments import check_ordered

Weight: TypeAlias = int | float | Fraction | Decimal


def running_sums(weights: Sequence[Weight], items: int) -> list[int]:
    """The highest face that each item takes, with fractions scaled to whole numbers."""
    exact = [each if type(each) is int else _exact(each) for each in check_ordered(weights)]
    if len(exact) != items:
        raise InvalidValueError(f"there are {items} items and {len(exact)} weights; give one each")
    if min(exact) < 0:
        raise InvalidValueError(f"the weight {min(exact)} is negative; use 0 or more")
    scale = math.lcm(*(each.denominator for each in exact))
    sums = list(itertools.accumulate(int(each * scale) for each in exact))
    if not sums[-1]:
        raise InvalidValueError("every weight is 0; make at least one positive")
    return sums


def _exact(weight: Any) -> int | Fraction:
    if isinstance(weight, Fraction):
        return weight
    if isinstance(weight, float | Decimal):
        if not math.isfinite(weight):
            raise InvalidValueError(f"the weight {weight} is not finite; use a number")
        return Fraction(str(weight))
    if isinstance(weight, bool) or not hasattr(weight, "__index__"):
        raise InvalidTypeError(f"the weight {shown(weight)} is not a number; use one of 0 or more")
    return operator.index(weight)
