"""Values that are worked out for each frame. They go wherever a parameter takes a number or a texture."""

from ..store.frame import Frame
from ..store.pictures import Pixels
from ..store.signal import Input, Signal
from .active_picture import ActivePicture
from .between import Between
from .controllers import Midi, Osc
from .depth import Depth
from .faces import Faces, FaceTracks
from .flicker import Flicker
from .from_frame import FromFrame
from .input_time import InputTime
from .layer import Layer
from .lfo import Lfo
from .live_source import LiveSource
from .main_face import Face, FaceSize, FaceTilt
from .motion import CameraStep, CameraSteps, Motion
from .noise import Noise
from .person import Person, PersonTop
from .recent_faces import RecentFaces
from .samples import Samples
from .shapes import Ellipse, Rect
from .shots import Cut, Shot
from .small_copies import Grey, Scaled
from .sound import Bands, Sound, Spectrum
from .track import Track
from .tracked_face import TrackedFace

__all__ = [
    "ActivePicture",
    "Bands",
    "Between",
    "CameraStep",
    "CameraSteps",
    "Cut",
    "Depth",
    "Ellipse",
    "Face",
    "FaceSize",
    "FaceTilt",
    "FaceTracks",
    "Faces",
    "Flicker",
    "Frame",
    "FromFrame",
    "Grey",
    "Input",
    "InputTime",
    "Layer",
    "Lfo",
    "LiveSource",
    "Midi",
    "Motion",
    "Noise",
    "Osc",
    "Person",
    "PersonTop",
    "Pixels",
    "RecentFaces",
    "Rect",
    "Samples",
    "Scaled",
    "Shot",
    "Signal",
    "Sound",
    "Spectrum",
    "Track",
    "TrackedFace",
]
