"""Neural networks for signals of your own."""

from .vision.model import Model

__all__ = ["Model"]
