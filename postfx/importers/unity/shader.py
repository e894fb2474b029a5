"""Unity image effects for the built-in pipeline, as a material and as a pass."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import ParameterError, ShaderError
from ...gl.mesh import Mesh
from ...gl.source import Origin, Source, join
from ...graph.draw import Draw, Read, RenderTexture
from ...graph.graph import Graph, current_graph
from ...graph.in_place import texture_at
from ...graph.loaded import LoadedPass, declare_loaded
from ...graph.material import Material, blit
from ...parameters.parameter import Parameter
from ...signals.depth import Depth
from ...store.frame import Frame
from ..hlsl import COMBINED, Compiled
from ..imported import frame_step, own_values
from ..program import QUAD
from . import scene
from .hlsl import compile_pass
from .properties import Keywords, hlsl_parameter, property_parameter
from .shaderlab import INCLUDES, LabPass, read_shader
from .states import draw_state

_PRELUDE = (INCLUDES.parent / "prelude.cginc").read_text(encoding="utf-8")
_SUPPLIED = re.compile(
    r"_Time|_SinTime|_CosTime|unity_DeltaTime|_ScreenParams|_MainTex|\w+_TexelSize|\w+_ST|\w+_HDR|_BlitScaleBias"
)
_FROM_THE_SCENE = {
    r"_CameraGBufferTexture\d|_CameraMotionVectorsTexture": "a renderer's buffers",
    r"_LightColor0|_WorldSpaceLightPos0|_ShadowMapTexture": "lights",
}
_TEXTURES = re.compile(
    r"\b(?:Texture|sampler)[23]D\w*(?:<\w+>)?\s+(\w+(?:\s*,\s*\w+)*)\s*[;:]"
    r"|\b(?:UNITY_DECLARE_\w*TEX\w*|TEXTURE[23]D(?:_X)?(?:_FLOAT|_HALF|_SAMPLER[23]D)?)\(\s*(?!name\b)(\w+)"
)
_FRAMES = ("_BlitTexture", "_CameraOpaqueTexture", "_CameraColorTexture", "_SourceTex", "_BlitTex", "_InputTexture")
"""The render pipelines' names for the frame. Each is a parameter too."""
_DEPTH = "depth"
_TRIANGLE = Mesh(pf_corner=[(0, 0), (2, 0), (0, 2)])


class UnityMaterial(Material):
    """Its attributes are the shader's properties, its other uniforms and its keywords."""

    def __init__(self, text: str, path: Path) -> None:
        shader = read_shader(text, path)
        self._passes, self._grabs = shader.passes, ["_MainTex", *shader.grabs]
        self._files = [*shader.files, *(file for each in shader.passes for code in each.code for file in code.files)]
        self._keywords = Keywords(shader)
        self._compiled: dict[tuple[int, frozenset[str]], Compiled] = {}
        code = "\n".join(part.text for each in shader.passes for part in each.code)
        self._textures = {name for found in _TEXTURES.findall(code) for name in re.findall(r"\w+", " ".join(found))}
        properties = {each.name: property_parameter(each) for each in reversed(shader.properties)}
        parameters = {name: properties[name] for name in dict.fromkeys(each.name for each in shader.properties)}
        defaults = {name: parameter.default for name, parameter in parameters.items()}
        self._property_names = set(properties)

        refusals = []
        for index in range(len(self._passes)):
            try:
                uniforms = self._pass(index, defaults).uniforms
            except NeedsScene as refusal:  # the other passes may still be of use
                refusals.append(refusal)
                continue
            for name, (kind, length) in uniforms.items():
                if not kind.startswith("sampler"):
                    parameters.setdefault(name, hlsl_parameter(name, kind, length))
        if len(refusals) == len(self._passes):
            raise refusals[0]
        parameters |= {name: Parameter(name, "texture", None) for name in sorted(self._textures - parameters.keys())}
        self._parameters = {
            name: parameter
            for name, parameter in (parameters | self._keywords.parameters()).items()
            if not (_SUPPLIED.fullmatch(name) or name in (*self._grabs, *scene.NAMES) or _scene_need(name))
        }
        used = {self._texture_name(name) for compiled in self._compiled.values() for name in compiled.used}
        self._reads_depth = not used.isdisjoint(scene.NAMES)
        self._values = {}

    @property
    def _names(self) -> dict[str, list[str]]:
        return {name: [name] for name in (*self._parameters, *(f"{texture}_ST" for texture in self._textures))}

    def _pass(self, index: int, values: dict[str, Any]) -> Compiled:
        each, keywords = self._passes[index], self._keywords.active(index, values)
        if (index, keywords) not in self._compiled:
            if not each.has_program:
                raise ShaderError(
                    f"{each.where}: this is a fixed-function pass, with no CGPROGRAM, which postfx does not support."
                )
            source = join([*(f"#define {keyword} 1" for keyword in sorted(keywords)), _PRELUDE, *each.code])
            entries = [_entry(source, stage, each) for stage in ("vertex", "fragment")]
            try:
                compiled = compile_pass(source, entries[0], entries[1], each.where)
            except ShaderError as error:
                _refuse_scene(source, re.findall(r"'(\w+)' : unknown variable", str(error)))
                raise
            _refuse_scene(source, map(self._texture_name, compiled.used))
            for name in compiled.used:
                if (kind := compiled.uniforms[name][0]).startswith("sampler") and kind not in (
                    "sampler2D",
                    "sampler3D",
                ):
                    raise ShaderError(f"{_last_use(source, name)}: {name} is a {kind}, which postfx does not support.")
            self._compiled[index, keywords] = compiled
        return self._compiled[index, keywords]

    def _texture_name(self, uniform: str) -> str:
        if not uniform.startswith(COMBINED):
            return uniform
        names = (name for name in self._textures if uniform.removeprefix(COMBINED).startswith(name))
        return max(names, key=len, default=uniform)

    def _draw(
        self,
        src: RenderTexture | None,
        dst: RenderTexture,
        index: int | None,
        uniforms: dict[str, Any],
        mesh: Mesh | None = None,
        channels: str = "rgba",
        depth: RenderTexture | None = None,
    ) -> None:
        """As in Unity, an index of None or -1 draws every pass in turn, each reading `src`."""
        if index is not None and not -1 <= index < len(self._passes):
            raise ParameterError(f"{self._files[0].name} has passes 0 to {len(self._passes) - 1}, and no pass {index}.")
        graph = current_graph()
        values = {name: parameter.default for name, parameter in self._parameters.items()}
        values |= self._uniforms(graph, uniforms)
        values |= dict.fromkeys(self._grabs, src) | _built_in(graph.frame, dst)
        values |= {name: src for name in _FRAMES if name in values and values[name] is self._parameters[name].default}
        for number in range(len(self._passes)) if index in (None, -1) else [index or 0]:
            compiled = self._pass(number, values)
            for name in sorted({*map(self._texture_name, compiled.used)} & scene.NAMES.keys() - values.keys()):
                values[name] = scene.camera_texture(name, depth or texture_at(graph, graph.node, Depth(), dst.size))
            bound = {name: self._value(graph, name, *compiled.uniforms[name], values) for name in compiled.used}
            reads = {name: value for name, value in bound.items() if isinstance(value, Read)}
            draw = Draw(compiled.fragment, dst._drawn(), dst.size, reads, bound, vertex=compiled.vertex)
            draw.mesh = _TRIANGLE if "gl_VertexID" in compiled.vertex.text else QUAD
            draw.state, draw.label = draw_state(self._passes[number], values, channels), f"pass {number}"
            graph.add(draw)

    def _value(self, graph: Graph, name: str, kind: str, length: int, values: dict[str, Any]) -> Any:
        value = values.get(self._texture_name(name))
        if kind == "sampler2D":
            state = name.lower().removeprefix(f"{COMBINED}{self._texture_name(name)}".lower()) * name.startswith(
                COMBINED
            )
            clamps = "clamp" in state or (isinstance(value, RenderTexture) and "repeat" not in state)
            return Read(value, "nearest" if "point" in state else "linear", "clamp" if clamps else "repeat")
        if name.endswith("_TexelSize"):
            width, height = graph.texture(values.get(name.removesuffix("_TexelSize"))).size
            value = (1 / width, 1 / height, width, height)
        elif value is None and name.endswith(("_ST", "_HDR", "_BlitScaleBias")):
            value = (1, 1, 0, 0)
        if value is None or kind.startswith("sampler"):
            return value
        sides = [int(digit) for digit in re.findall(r"\d", kind)] or [1]
        if kind.startswith("mat"):  # what is a row to HLSL is a column to the GLSL that it becomes
            return np.resize(value, (length or 1, sides[0], sides[-1])).transpose(0, 2, 1)
        if length:
            return value
        # A property need not have as many components as its uniform.
        parts = (*value, 0, 0, 0)[: sides[0]] if np.ndim(value) else (value,) * sides[0]
        return parts if sides[0] > 1 else parts[0]


class NeedsScene(ShaderError):
    pass


def _scene_need(name: str) -> str | None:
    return next((need for pattern, need in _FROM_THE_SCENE.items() if re.fullmatch(pattern, name)), None)


def _last_use(source: Source, name: str) -> Origin | None:
    return source.origin(source.text.count("\n", 0, source.text.rfind(name)) + 1)


def _refuse_scene(source: Source, names: Iterable[str]) -> None:
    for name in sorted(set(names)):
        if need := _scene_need(name):
            raise NeedsScene(
                f"{_last_use(source, name)}: this shader needs {need} ({name}), which a video does not have."
            )


def _entry(source: Source, stage: str, each: LabPass) -> str:
    names: list[str] = re.findall(rf"^[ \t]*#[ \t]*pragma[ \t]+{stage}[ \t]+([A-Za-z_]\w*)", source.text, re.MULTILINE)
    if not names:
        raise ShaderError(f"{each.where}: this pass has no `#pragma {stage}`.")
    return names[-1]


def _built_in(frame: Frame, dst: RenderTexture) -> dict[str, tuple[float, ...]]:
    t, step = frame.time, frame_step(frame)
    return {
        "_Time": (t / 20, t, 2 * t, 3 * t),
        "_SinTime": tuple(math.sin(t / divisor) for divisor in (8, 4, 2, 1)),
        "_CosTime": tuple(math.cos(t / divisor) for divisor in (8, 4, 2, 1)),
        "unity_DeltaTime": (step, 1 / step, step, 1 / step),
        "_ScreenParams": (dst.width, dst.height, 1 + 1 / dst.width, 1 + 1 / dst.height),
    }


class UnityShader(LoadedPass):
    light_range = "display"

    def __init__(self, text: str, path: Path) -> None:
        self.__material = material = UnityMaterial(text, path)
        choice = Parameter(
            "pass_index", "int", -1, -1, len(material._passes) - 1, "Which Pass to draw; -1 for all in turn."
        )
        reads_step = any("unity_DeltaTime" in compiled.used for compiled in material._compiled.values())
        read = {material._texture_name(name) for compiled in material._compiled.values() for name in compiled.used}
        own = material._parameters.values()
        unset = {p.name for p in own if p.kind == "texture" or p.name not in material._property_names}
        needs = frozenset(unset & read - {*_FRAMES})
        depth = Parameter(_DEPTH, "texture", Depth(), help="Distance from the camera, in Unity's units.")
        added = [choice, depth] if material._reads_depth else [choice]
        declare_loaded(self, [*own, *added], path, material._files, reads_step=reads_step, needs=needs)

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        frame, values = current_graph().frame, own_values(self)
        index, depth = values.pop("pass_index"), values.pop(_DEPTH) if self.__material._reads_depth else None
        depth = None if depth is None else current_graph().texture(depth)
        blit(src, dst)  # for Blend, ColorMask and discard to draw over
        self.__material._draw(src, dst, index, values, channels="rgb" if frame.opaque else "rgba", depth=depth)
