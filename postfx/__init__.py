"""Chains of full-screen OpenGL passes over camera frames, video files and arrays.

Each name loads its module on first use, so importing the package costs nothing and touches no driver or codec.
"""

import importlib
from typing import TYPE_CHECKING

from .errors import DriverError, FrameError, MediaError, ParameterError, PostFXError, ShaderError
from .version import __version__ as __version__

if TYPE_CHECKING:
    from . import easing as easing
    from . import models as models
    from . import signals as signals
    from .chain.chain import Chain, look
    from .chain.shader_pass import ShaderPass, load_shader
    from .gl.host import DepthBuffer
    from .gl.mesh import Mesh
    from .graph.array_pass import ArrayPass
    from .graph.draw import RenderTexture
    from .graph.graph import current_time, pixel_scale, read_asset, temporary
    from .graph.material import Material, blit, draw_mesh
    from .graph.passes import Effect, Keeping, Pass
    from .importers.detect import load_material
    from .jobs.frames import read_frames
    from .jobs.render import render
    from .jobs.writer import VideoWriter
    from .live.control.remote import Remote
    from .live.preview import preview
    from .media.stills.decode import read_picture
    from .media.subtitles.files import read_subtitles
    from .metadata.cues import Cue, Cues, TextRun
    from .notebook.tune import tune
    from .parameters.parameter import Color, File, Font, Number, Place, Ratio, Texture, Vector, Words, param
    from .signals.keyframes import Keyframes

__all__ = [
    "ArrayPass",
    "Chain",
    "Color",
    "Cue",
    "Cues",
    "DepthBuffer",
    "DriverError",
    "Effect",
    "File",
    "Font",
    "FrameError",
    "Keeping",
    "Keyframes",
    "Material",
    "MediaError",
    "Mesh",
    "Number",
    "ParameterError",
    "Pass",
    "Place",
    "PostFXError",
    "Ratio",
    "Remote",
    "RenderTexture",
    "ShaderError",
    "ShaderPass",
    "TextRun",
    "Texture",
    "Vector",
    "VideoWriter",
    "Words",
    "blit",
    "current_time",
    "draw_mesh",
    "load_material",
    "load_shader",
    "look",
    "param",
    "pixel_scale",
    "preview",
    "read_asset",
    "read_frames",
    "read_picture",
    "read_subtitles",
    "render",
    "temporary",
    "tune",
]

_MODULES = {
    "chain.chain": ("Chain", "look"),
    "chain.shader_pass": ("ShaderPass", "load_shader"),
    "gl.host": ("DepthBuffer",),
    "graph.array_pass": ("ArrayPass",),
    "gl.mesh": ("Mesh",),
    "graph.draw": ("RenderTexture",),
    "graph.graph": ("current_time", "pixel_scale", "read_asset", "temporary"),
    "graph.material": ("Material", "blit", "draw_mesh"),
    "graph.passes": ("Effect", "Keeping", "Pass"),
    "importers.detect": ("load_material",),
    "parameters.parameter": (
        "Color",
        "File",
        "Font",
        "Number",
        "Place",
        "Ratio",
        "Texture",
        "Vector",
        "Words",
        "param",
    ),
    "signals.keyframes": ("Keyframes",),
    "jobs.frames": ("read_frames",),
    "jobs.writer": ("VideoWriter",),
    "jobs.render": ("render",),
    "live.preview": ("preview",),
    "live.control.remote": ("Remote",),
    "media.stills.decode": ("read_picture",),
    "metadata.cues": ("Cue", "Cues", "TextRun"),
    "media.subtitles.files": ("read_subtitles",),
    "notebook.tune": ("tune",),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name in ("passes", "easing", "models", "signals"):
            return importlib.import_module(f"{__name__}.{name}")
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")

    def __dir__():
        return [*__all__, "easing", "models", "passes", "signals"]
