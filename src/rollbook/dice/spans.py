"""Arithmetic on all the values that something could take, without listing them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from rollbook.dice.tree import ARITHMETIC, FUNCTIONS, Exact, divide


class Span(NamedTuple):
    """Every value is from `low` to `high`, and is `low` plus a multiple of `stride`.

    The stride shows that `2*1d2-3` is never 0. It is 0 for a constant and None when not known.
    """

    low: Exact
    high: Exact
    stride: Exact | None

    @property
    def magnitude(self) -> Exact:
        return max(-self.low, self.high)

    def nearest_to_zero(self) -> list[Exact]:
        """The values on either side of 0, if it lies inside. They hold 0 if it may be a value."""
        if not self.low <= 0 <= self.high:
            return []
        if not self.stride:
            return [0]
        above = self.low % self.stride
        return [above - self.stride, above]


def whole_numbers(low: int, high: int) -> Span:
    return Span(low, high, 1 if low < high else 0)


def combined(left: Span, symbol: str, right: Span) -> Span:
    """A divisor must not be able to be 0."""
    ends = [right.low, right.high, *(right.nearest_to_zero() if symbol == "/" else [])]
    corners = [ARITHMETIC[symbol](a, b) for a in (left.low, left.high) for b in ends]
    low, high = min(corners), max(corners)
    return Span(low, high, _stride(left, symbol, right) if low < high else 0)


def called(name: str, arguments: Sequence[Span]) -> Span:
    function = FUNCTIONS[name]
    low = function(*(span.low for span in arguments))
    high = function(*(span.high for span in arguments))
    first = arguments[0]
    if name in ("floor", "ceil", "round"):
        shifts_all_alike = first.stride is not None and first.stride.denominator == 1
        return Span(low, high, first.stride if shifts_all_alike else 1)
    if name == "abs":
        ends = [low, high, *map(function, first.nearest_to_zero())]
        return Span(min(ends), first.magnitude, _common([first.stride, 2 * first.low]))
    strides = [part for span in arguments for part in (span.stride, span.low - first.low)]
    return Span(low, high, _common(strides))


def _stride(left: Span, symbol: str, right: Span) -> Exact | None:
    if left.stride is None or right.stride is None:
        return None
    if symbol == "/":
        return None if right.stride else divide(left.stride, right.magnitude)
    if symbol == "*":
        parts = [left.stride * right.low, right.stride * left.low, left.stride * right.stride]
        return _common(parts)
    return _common([left.stride, right.stride])


def _common(parts: Sequence[Exact | None]) -> Exact | None:
    """The greatest common divisor of some fractions."""
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    return divide(
        math.gcd(*(part.numerator for part in known)),
        math.lcm(*(part.denominator for part in known)),
    )
