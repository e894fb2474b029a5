"""Where PyAV 18 differs from PyAV 19."""

from fractions import Fraction
from typing import Any

import av

ANY_TAGS: dict[str, Any] = {"metadata_errors": "surrogateescape"} if av.__version__.startswith("18.") else {}
"""For `av.open`, to carry tags that are not UTF-8 byte for byte. PyAV 19 always does."""


def fraction(ratio: Any) -> Fraction:
    """One of PyAV's rates or time bases; 0 if it is not set."""
    return Fraction(ratio.numerator, ratio.denominator) if ratio else Fraction(0)
