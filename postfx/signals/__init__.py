"""Values that are worked out for each frame. They go wherever a parameter takes a number or a texture."""

from .between import Between
from .faces import Faces, FaceTracks, TrackedFace
from .frame import Frame
from .from_frame import FromFrame
from .main_face import Face, FaceSize, FaceTilt
from .person import Person, PersonTop
from .shapes import Ellipse, Rect
from .shots import Cut
from .signal import Signal
from .sound import Bands, Sound, Spectrum

__all__ = [
    "Bands",
    "Between",
    "Cut",
    "Ellipse",
    "Face",
    "FaceSize",
    "FaceTilt",
    "FaceTracks",
    "Faces",
    "Frame",
    "FromFrame",
    "Person",
    "PersonTop",
    "Rect",
    "Signal",
    "Sound",
    "Spectrum",
    "TrackedFace",
]
