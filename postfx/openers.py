"""How the engine turns a path into frames or a pass without knowing any file format.

The package's `__init__` fills both slots, so that `gl` and `chain` never import `media` or `importers`.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

frames: Callable[[Path], Callable[[float], Any]]
"""Opens a picture or video as a function from seconds to a read-only array."""

shader: Callable[[Path], Any]
"""Loads a shader file of any kind as a pass."""
