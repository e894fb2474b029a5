"""PyAV's values as Python's."""

from fractions import Fraction
from typing import Any


def fraction(ratio: Any) -> Fraction:
    """One of PyAV's rates or time bases; 0 if it is not set."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio else Fraction(0)
