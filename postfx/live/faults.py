"""What a live run survives."""

from ..errors import PostFXError

FAULTS = (PostFXError, ArithmeticError, AttributeError, LookupError, OSError, RuntimeError, TypeError, ValueError)
"""What goes wrong in a pass or a function. An exception of a program's own is its way to end the run."""


def named(error: Exception) -> str:
    return str(error) if isinstance(error, PostFXError) else f"A pass failed with {error!r}."
