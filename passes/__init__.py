"""The built-in effects."""

from .bloom import Bloom
from .invert import Invert
from .matrix_rain import MatrixRain
from .plasma import Plasma

__all__ = ["Bloom", "Invert", "MatrixRain", "Plasma"]
