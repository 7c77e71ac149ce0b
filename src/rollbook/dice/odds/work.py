"""Counts work in steps, before it is done.

A step is about one operation on small numbers in a Python loop, or 20 bytes kept. Counting steps
instead of seconds gives every machine the same answer to what is too much.
"""

from __future__ import annotations

from rollbook.dice.errors import OddsBudgetError

CALL = 50  # the fixed steps of one operation on whole distributions

_ENTRY = 5
_BITS_KEPT_A_STEP = 128
_BITS_A_DIGIT = 30
_DIGIT_PRODUCTS_A_STEP = 50
_KARATSUBA_DIGITS = 70


class Work:
    def __init__(self, text: str, budget: int) -> None:
        self._text = text
        self._budget = budget
        self.spent = 0
        self.precision = 64  # an endless chain is cut once its chance is under 2**-precision

    def spend(self, steps: int) -> None:
        self.foresee(steps)
        self.spent += steps

    def foresee(self, steps: int) -> None:
        """Gives up now if at least this many steps are still to come."""
        if self.spent + steps > self._budget:
            message = (
                f"the exact odds of this take more than {self._budget:,} steps; "
                "estimate them with rollbook simulate"
            )
            raise OddsBudgetError("budget", message, self._text, 0)

    def is_negligible(self, weight: int, denominator: int) -> bool:
        return weight.bit_length() + self.precision < denominator.bit_length()


def keeping(bits: int) -> int:
    """The steps to store one outcome with a weight of this size."""
    return _ENTRY + bits // _BITS_KEPT_A_STEP


def multiplying(bits: int, other_bits: int) -> int:
    """The steps to multiply two numbers of these sizes, and add the product to a third."""
    if bits > other_bits:
        bits, other_bits = other_bits, bits
    short, long = bits // _BITS_A_DIGIT + 1, other_bits // _BITS_A_DIGIT + 1
    if short > _KARATSUBA_DIGITS:
        short = int(_KARATSUBA_DIGITS * (short / _KARATSUBA_DIGITS) ** 0.585)
    return 1 + (short + 2) * long // _DIGIT_PRODUCTS_A_STEP


def dividing(bits: int, divisor_bits: int) -> int:
    """The steps of a division or a greatest common divisor, which Python does the long way."""
    digits, divisor_digits = bits // _BITS_A_DIGIT + 1, divisor_bits // _BITS_A_DIGIT + 1
    return 1 + digits * (divisor_digits + 3) // _DIGIT_PRODUCTS_A_STEP
