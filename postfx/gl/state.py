"""Borrowing a host program's context: every piece of state that we change, or that would change what we draw."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .api import gl, integers

TEXTURE_UNITS = 16  # the fewest that OpenGL 3.3 promises a fragment shader

_SWITCHES = (
    "BLEND", "COLOR_LOGIC_OP", "CULL_FACE", "DEPTH_TEST", "DITHER", "FRAMEBUFFER_SRGB", "POLYGON_SMOOTH",
    "RASTERIZER_DISCARD", "SAMPLE_ALPHA_TO_COVERAGE", "SAMPLE_COVERAGE", "SAMPLE_MASK",
    "SCISSOR_TEST", "STENCIL_TEST", *(f"CLIP_DISTANCE{n}" for n in range(8)),
)  # fmt: skip
_PIXEL_STORE = {"ALIGNMENT": 1, "ROW_LENGTH": 0, "SKIP_ROWS": 0, "SKIP_PIXELS": 0, "SWAP_BYTES": 0, "SKIP_IMAGES": 0,
                "IMAGE_HEIGHT": 0}  # fmt: skip
_STORE = {f"{way}_{name}": value for way in ("PACK", "UNPACK") for name, value in _PIXEL_STORE.items()}


def reset_state() -> None:
    """Puts the current context in the state that the rest of this package assumes."""
    for name in _SWITCHES:
        gl.Disable(getattr(gl, name))
    for name, value in _STORE.items():
        gl.PixelStorei(getattr(gl, name), value)
    for unit in range(TEXTURE_UNITS):
        gl.BindSampler(unit, 0)
    gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
    gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
    gl.ColorMask(True, True, True, True)
    gl.PolygonMode(gl.FRONT_AND_BACK, gl.FILL)


@contextmanager
def preserved_state() -> Iterator[None]:
    def get(*names: str) -> list[int]:
        return [integers(getattr(gl, name))[0] for name in names]

    while gl.GetError():  # an error that the host left is not ours to report
        pass
    with ExitStack() as undo:
        undo.callback(gl.ActiveTexture, *get("ACTIVE_TEXTURE"))
        for unit in range(TEXTURE_UNITS):
            gl.ActiveTexture(gl.TEXTURE0 + unit)
            undo.callback(gl.BindSampler, unit, *get("SAMPLER_BINDING"))
            for kind in ("2D", "2D_ARRAY", "3D"):
                undo.callback(gl.BindTexture, getattr(gl, f"TEXTURE_{kind}"), *get(f"TEXTURE_BINDING_{kind}"))
            undo.callback(gl.ActiveTexture, gl.TEXTURE0 + unit)
        for name in _SWITCHES:
            undo.callback(gl.Enable if gl.IsEnabled(getattr(gl, name)) else gl.Disable, getattr(gl, name))
        for name in _STORE:
            undo.callback(gl.PixelStorei, getattr(gl, name), *get(name))
        for name in ("ARRAY_BUFFER", "PIXEL_PACK_BUFFER", "PIXEL_UNPACK_BUFFER"):
            undo.callback(gl.BindBuffer, getattr(gl, name), *get(f"{name}_BINDING"))
        for name in ("DRAW_FRAMEBUFFER", "READ_FRAMEBUFFER"):
            undo.callback(gl.BindFramebuffer, getattr(gl, name), *get(f"{name}_BINDING"))
        undo.callback(gl.BindVertexArray, *get("VERTEX_ARRAY_BINDING"))
        undo.callback(gl.UseProgram, *get("CURRENT_PROGRAM"))
        undo.callback(gl.Viewport, *integers(gl.VIEWPORT, 4))
        undo.callback(gl.ColorMask, *integers(gl.COLOR_WRITEMASK, 4))
        undo.callback(gl.PolygonMode, gl.FRONT_AND_BACK, *get("POLYGON_MODE"))
        undo.callback(gl.BlendEquationSeparate, *get("BLEND_EQUATION_RGB", "BLEND_EQUATION_ALPHA"))
        undo.callback(
            gl.BlendFuncSeparate, *get("BLEND_SRC_RGB", "BLEND_DST_RGB", "BLEND_SRC_ALPHA", "BLEND_DST_ALPHA")
        )
        reset_state()
        yield
