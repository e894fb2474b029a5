"""Values that are worked out for each frame. They go wherever a parameter takes a number or a texture."""

from .between import Between
from .faces import Faces
from .frame import Frame
from .from_frame import FromFrame
from .person import Person
from .shapes import Ellipse, Rect
from .signal import Signal
from .sound import Bands, Sound, Spectrum

__all__ = [
    "Bands",
    "Between",
    "Ellipse",
    "Faces",
    "Frame",
    "FromFrame",
    "Person",
    "Rect",
    "Signal",
    "Sound",
    "Spectrum",
]
