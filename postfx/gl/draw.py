"""The one place where something is drawn."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import DriverError
from .api import gl
from .mesh import Mesh
from .program import Program
from .resources import ResourceCache
from .samplers import bind_sampler
from .source import Source, join
from .texture import GLTexture


@functools.cache
def built_in_shader(name: str) -> Source:
    return join([(Path(__file__).parent / "shaders" / name).read_text(encoding="utf-8")])


FULL_SCREEN = built_in_shader("full_screen.vert")

TextureBinding = tuple[int, int, str, str]
"""A texture's kind and name, with its filter and its wrap."""


@dataclass(frozen=True)
class DrawState:
    """How a draw meets what its target already holds, in OpenGL's names without the GL_."""

    factors: tuple[str, str, str, str] = ("ONE", "ZERO", "ONE", "ZERO")
    """Source and destination for colour, then for alpha."""
    equations: tuple[str, str] = ("FUNC_ADD", "FUNC_ADD")
    channels: str = "rgba"
    encodes_srgb: bool = False


def draw_call(
    resources: ResourceCache,
    program: Program,
    textures: Sequence[TextureBinding],
    viewport: tuple[int, ...],
    state: DrawState | None,
    mesh: Mesh | None,
    images: Sequence[GLTexture] = (),
    groups: tuple[int, int] | None = None,
) -> None:
    """Into the framebuffer that is bound, with the program that is in use; or so many `groups` of a compute shader."""
    sampled_units = []
    try:
        for unit, (kind, name, filter, wrap) in enumerate(textures):
            gl.ActiveTexture(gl.TEXTURE0 + unit)
            gl.BindTexture(kind, name)
            if filter != "linear" or wrap != "clamp":
                bind_sampler(resources, unit, filter, wrap)
                sampled_units.append(unit)
        gl.Viewport(*viewport)
        if state:
            gl.Enable(gl.BLEND)
            gl.BlendFuncSeparate(*(getattr(gl, factor) for factor in state.factors))
            gl.BlendEquationSeparate(*(getattr(gl, equation) for equation in state.equations))
            gl.ColorMask(*(channel in state.channels for channel in "rgba"))
            if state.encodes_srgb:
                gl.Enable(gl.FRAMEBUFFER_SRGB)
        for unit, image in enumerate(images):
            gl.BindImageTexture(unit, image.name, 0, False, 0, gl.READ_WRITE, getattr(gl, image.key[2].upper()))
        if groups:
            gl.DispatchCompute(*groups, 1)
        elif mesh:
            mesh._draw(resources, program)
        else:
            gl.BindVertexArray(resources.vertex_array)
            gl.DrawArrays(gl.TRIANGLES, 0, 3)
        if images:
            gl.MemoryBarrier(gl.ALL_BARRIER_BITS)
    finally:
        for unit in sampled_units:
            gl.BindSampler(unit, 0)
        if state:
            gl.Disable(gl.BLEND)
            gl.Disable(gl.FRAMEBUFFER_SRGB)
            gl.ColorMask(True, True, True, True)


def end_draws() -> None:
    """Raises the driver's error, if it has one."""
    gl.BindVertexArray(0)
    if error := gl.GetError():
        cause = "ran out of memory" if error == gl.OUT_OF_MEMORY else f"reported error {error:#x}"
        raise DriverError(f"The OpenGL driver {cause} while drawing.")
