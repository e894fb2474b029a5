"""What RetroArch's GLSL and slang shaders share."""

from pathlib import Path

import numpy as np

from ...gl.source import join
from ...parameters.parameter import Parameter
from ..imported import with_default
from .preset_file import Preset, pragma_parameters

CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)])
PROJECTION = np.array([[2, 0, 0, -1], [0, 2, 0, -1], [0, 0, -1, 0], [0, 0, 0, 1]])
TURN_OVER = join(["""uniform sampler2D frame; in vec2 uv; out vec4 result;
void main() { result = vec4(textureLod(frame, vec2(uv.x, 1.0 - uv.y), 0.0).rgb, 1.0); }"""])  # fmt: skip
WITH_ALPHA = join(["""uniform sampler2D last, frame; in vec2 uv; out vec4 result;
void main() { result = vec4(texture(last, uv).rgb, texture(frame, uv).a); }"""])  # fmt: skip


def preset_parameters(preset: Preset, texts: dict[Path, str]) -> dict[str, Parameter]:
    """Those of its shaders, and its textures."""
    own: dict[str, Parameter] = {}
    for path, text in texts.items():
        own |= {p.name: p for p in pragma_parameters(text, path, preset.values) if p.name not in own}
    for name, (path, _) in preset.textures.items():
        own[name] = with_default(Parameter(name, "texture", None), path, str(preset.files[0]))
    return own
