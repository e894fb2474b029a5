"""An OBS shaderfilter shader or effect, as draws. Its textures and its result have their top row at v = 0."""

import itertools
import re
from pathlib import Path
from typing import Any

from ...gl.source import join, parse
from ...graph.buffers import FRAME, RESULT
from ...graph.draw import Draw, Read
from ...graph.loaded import textures_read
from ...store.frame import Frame
from ..hlsl import COMBINED, compile_hlsl
from ..program import QUAD, DrawContext, ImportedProgram
from .effect_file import parameter_of, read_effect

SIGN = re.compile(r"\bmainImage\s*\(\s*VertData\b|\bfloat4x4\s+ViewProj\b|\bpixel_shader\s*=")

_HEAD = "uniform float2 pf_size;\n#define pf_mod(a, b) ((a) - (b) * floor((a) / (b)))"
_AROUND = parse(Path(__file__).with_name("around.effect").read_text(encoding="utf-8"), "").text
_INPUTS = {
    "POSITION": "vec4(pf_corner * pf_pixels, 0.0, 1.0)",
    "TEXCOORD": "vec4(pf_corner, 0.0, 1.0)",
    "COLOR": "vec4(1.0)",
}
_PICTURES = {
    "image": Read("frame"),
    "image_a": Read("frame"),
    "previous_image": Read("frame", offset=-1),
    "previous_output": Read("drawn", offset=-1),
}
_TURN_OVER = join(["""uniform sampler2D picture; uniform bool premultiplies; in vec2 uv; out vec4 result;
void main() {
    result = textureLod(picture, vec2(uv.x, 1.0 - uv.y), 0.0);
    result.rgb *= premultiplies ? result.a : 1.0;
}"""])  # fmt: skip


def _with_corners(vertex: str) -> str:
    return f"in vec2 pf_corner; uniform vec2 pf_pixels;\n{vertex}"


def _supplied(frame: Frame, size: tuple[int, int]) -> dict[str, Any]:
    """The clock starts at midnight on 1 January 2000, since a render must not depend on when it is made."""
    time, whole = frame.time, int(frame.time)
    clock = {"ms": int(1000 * time) % 1000, "sec": whole % 60, "min": whole // 60 % 60, "hour": whole // 3600 % 24}
    date = {"day_of_week": 6, "day_of_month": 1, "month": 0, "day_of_year": 0, "year": 100}
    return {
        **{f"elapsed_time{since}": time for since in ("", "_start", "_show", "_active", "_enable")},
        **{f"current_time_{part}": value for part, value in (clock | date).items()},
        "local_time": time,
        "loops": whole,
        "loop_second": time % 1,
        "rand_f": (round(time * 1000) + 1) * 0.6180339887 % 1,
        "rand_instance_f": 0.37,
        "rand_activation_f": 0.61,
        "uv_size": size,
        "uv_pixel_interval": (1 / size[0], 1 / size[1]),
        "uv_scale": (1, 1),
        "uv_offset": (0, 0),
        "pf_size": size,
        "pf_pixels": size,
        "convert_linear": False,
    }


class ObsFilter(ImportedProgram):
    minds_alpha = makes_alpha = True

    def __init__(self, text: str, path: Path) -> None:
        own = parse(text, str(path), path)
        is_whole = re.search(r"\btechnique\s+\w+\s*\{", own.text)
        effect = read_effect(join([_HEAD, *[_AROUND] * (not is_whole), own]), path)
        self._compiled = compile_hlsl(effect.hlsl, effect.functions, str(path), _INPUTS, _with_corners)
        given = {*_supplied(Frame(1, 1), (1, 1)), *_PICTURES}
        self.parameters = list({u.name: parameter_of(u, path) for u in effect.uniforms if u.name not in given}.values())
        textures = [uniform.name for uniform in effect.uniforms if uniform.type.startswith("texture")]
        samplers = effect.samplers | {"SPIRV_Cross_DummySampler": ("nearest", "clamp")}  # the last is for Load()
        pairs = {
            COMBINED + name + sampler: (texture, *samplers[sampler])
            for texture, sampler in itertools.product(textures, samplers)
            for name in (texture, f"_{texture}")
        }
        self._pairs = {name: pair for name, pair in pairs.items() if name in self._compiled.used}
        used = {texture for texture, _, _ in self._pairs.values()}
        self._kept = {"frame": int("previous_image" in used), "drawn": int("previous_output" in used)}
        self._given = {"premultiplies": "#define USE_PM_ALPHA 1" in text}  # as the plug-in looks for it
        self.files, self.needs = own.files, textures_read(self.parameters, used)
        self.preroll = None if self._kept["drawn"] else self._kept["frame"]

    def _read(self, pair: str, context: DrawContext) -> Read:
        texture, filter, wrap = self._pairs[pair]
        read = _PICTURES.get(texture) or Read(context.values[texture], top_down=True)
        return read._replace(filter=filter, wrap=wrap)

    def draws(self, context: DrawContext) -> list[Draw]:
        size, values = context.size, {**context.values, **_supplied(context.frame, context.size)}
        values = {f"_{name}": value for name, value in values.items()} | values  # for names that GLSL has taken
        code, kept = self._compiled, self._kept
        reads = {pair: self._read(pair, context) for pair in self._pairs}
        return [
            Draw(_TURN_OVER, "frame", size, {"picture": Read(FRAME)}, self._given, format="float", kept=kept["frame"]),
            Draw(code.fragment, "drawn", size, reads, values, "rgba16", kept["drawn"], code.vertex, QUAD),
            Draw(_TURN_OVER, RESULT, size, {"picture": Read("drawn")}, {"premultiplies": False}),
        ]
