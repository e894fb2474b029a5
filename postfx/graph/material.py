"""Materials and blit, as Unity's image effects have them."""

import functools
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..errors import ParameterError, suggestion
from ..gl.declarations import declarations, isolated, prefix
from ..gl.draw import FULL_SCREEN, DrawState
from ..gl.mesh import Mesh
from ..gl.screen import Screen
from ..gl.source import Source, join, load
from ..store.signal import evaluate
from .analysis import analysis
from .draw import Draw, RenderTexture, Size
from .effect_code import require_effect
from .fusion import own_shader, prelude
from .graph import Graph, current_graph
from .virtual import VirtualTexture

_BLENDS = {
    None: None,
    "alpha": DrawState(("SRC_ALPHA", "ONE_MINUS_SRC_ALPHA", "ZERO", "ONE")),
    "add": DrawState(("ONE", "ONE", "ZERO", "ONE")),
}


class _Program(NamedTuple):
    fragment: Source
    effect: Source | None
    """The material's own code with its names made private, if it defines `effect()`."""
    names: dict[str, list[str]]
    """Each uniform's name for the user, with its names in the program."""


def _program_of(source: Source, vertex: Source) -> _Program:
    fragment, effect, own = source, None, ""
    if "main" not in declarations(source).names:
        effect, own = isolated(require_effect(source), 0), prefix(0)
        fragment = join([prelude(analysis(source).reads_frames), effect, own_shader("material_main.glsl")])
    names: dict[str, list[str]] = {}
    for stage, stage_prefix in ((vertex, ""), (source, own)):
        for uniform in declarations(stage).uniforms:
            names.setdefault(uniform.name, []).append(stage_prefix + uniform.name)
    return _Program(fragment, effect, names)


class Material:
    """A shader with values for its uniforms, which are plain attributes.

    `fragment` and `vertex` are GLSL text, or a `Path` to it. The fragment shader defines `effect()`, or `main()` to
    go with a vertex shader. `blend` is None to replace the target's pixels, "alpha" or "add"; the last two leave the
    target's alpha as it is. A material holds no GL object, so it can be made anywhere, shared and pickled.
    """

    def __init__(
        self,
        fragment: str | os.PathLike[str],
        /,
        *,
        vertex: str | os.PathLike[str] | None = None,
        blend: str | None = None,
        **uniforms: Any,
    ) -> None:
        if blend not in _BLENDS:
            raise ParameterError(f"Unknown blend '{blend}'. {suggestion(str(blend), filter(None, _BLENDS))}")
        self._state = _BLENDS[blend]
        self._source = load(fragment)
        self._vertex = FULL_SCREEN if vertex is None else load(vertex, "<vertex shader>")
        self._label = "" if isinstance(fragment, str) else Path(fragment).stem
        self._values: dict[str, Any] = {}
        self.set(**uniforms)

    @functools.cached_property
    def _program(self) -> _Program:
        """Worked out at first use, so that a command starts without parsing every effect's shaders."""
        return _program_of(self._source, self._vertex)

    @property
    def _names(self) -> Mapping[str, list[str]]:
        return self._program.names

    def __getstate__(self) -> dict[str, Any]:
        """The same before and after a draw, since a stored render's fingerprint holds it."""
        return {name: value for name, value in vars(self).items() if name != "_program"}

    def set(self, /, **uniforms: Any) -> None:
        self._values.update(self._known(uniforms))

    def _known(self, uniforms: dict[str, Any]) -> dict[str, Any]:
        for name in uniforms:
            if name not in self._names:
                raise ParameterError(f"The material has no uniform '{name}'. {suggestion(name, self._names)}")
        return uniforms

    def __setattr__(self, name: str, value: Any) -> None:
        if "_values" in self.__dict__:
            self.set(**{name: value})
        else:
            super().__setattr__(name, value)

    def __getattr__(self, name: str) -> Any:
        if "_values" not in self.__dict__ or name.startswith("__") or name not in self._names:
            raise AttributeError(name)
        return self._values.get(name)

    def _uniforms(self, graph: Graph, uniforms: dict[str, Any]) -> dict[str, Any]:
        """As they are now, since the draw runs later."""
        values = self._values | self._known(uniforms)
        for name, value in values.items():
            if callable(value):
                value = values[name] = evaluate(value, graph.frame)
            if isinstance(value, list) or (isinstance(value, np.ndarray) and value.flags.writeable):
                values[name] = value.copy()
        return values

    def _draw(
        self,
        src: RenderTexture | None,
        dst: RenderTexture,
        index: int | None,
        uniforms: dict[str, Any],
        mesh: Mesh | None = None,
    ) -> None:
        if index:
            raise ParameterError(f"A GLSL material has one pass, 0; there is no pass {index}.")
        draw_material(self, src, dst._drawn(), dst.size, uniforms, mesh)


def draw_material(
    material: Material,
    src: RenderTexture | None,
    dst: RenderTexture | Screen,
    size: Size,
    uniforms: dict[str, Any],
    mesh: Mesh | None = None,
) -> None:
    """For a window too."""
    graph = current_graph()
    fragment, effect, names = material._program
    supplied = graph.supplied(size)
    own = {
        compiled: value._drawn() if isinstance(value, RenderTexture) else value
        for name, value in (supplied | material._uniforms(graph, uniforms)).items()
        for compiled in names.get(name, ())
    }
    inlined = None
    if isinstance(src, VirtualTexture) and effect:
        inlined = src.read_by(material._source, effect, size)
    if inlined:
        fragment, values = inlined
    else:
        src = src._drawn() if isinstance(src, RenderTexture) else src
        values = {**supplied, "pf_source": src, "source": src}
    if effect and analysis(material._source).reads_frames:
        values |= graph.node.window_uniforms()
    draw = Draw(fragment, dst, size, {}, values | own, vertex=material._vertex, mesh=mesh, state=material._state)
    draw.label = material._label
    graph.append(draw)


_COPY = Material("vec4 effect(vec4 color, vec2 uv) { return source_pixel(ivec2(gl_FragCoord.xy)); }")
_SCALE = Material("vec4 effect(vec4 color, vec2 uv) { return color; }")


def blit(
    src: RenderTexture | None,
    dst: RenderTexture,
    material: Material | None = None,
    index: int | None = None,
    /,
    **uniforms: Any,
) -> None:
    """Draws `src` over the whole of `dst` through a material; with none it copies, scaling if the sizes differ.

    `index` picks one `Pass` block of a Unity shader. Keywords set uniforms for this draw alone.
    """
    if not isinstance(dst, RenderTexture) or not isinstance(material, Material | None):
        raise ParameterError("blit() takes a source render texture, a destination render texture and a Material.")
    if material is None:
        material = _COPY if isinstance(src, RenderTexture) and src.size == dst.size else _SCALE
    material._draw(src, dst, index, uniforms)


def draw_mesh(mesh: Mesh, dst: RenderTexture, material: Material, /, **uniforms: Any) -> None:
    """Draws triangles over what `dst` holds, through a material with its own vertex shader."""
    material._draw(None, dst, None, uniforms, mesh)
