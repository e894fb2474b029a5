"""A window's own framebuffer, as something to draw into."""

from dataclasses import dataclass

from .api import gl
from .texture import RenderTexture


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    left: int = 0
    bottom: int = 0

    def _bind_target(self) -> None:
        gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
        gl.Viewport(self.left, self.bottom, self.width, self.height)

    def copy(self, texture: RenderTexture) -> None:
        """For a texture of the same size. A software driver moves the bytes, with no shader."""
        texture._bind_target()
        gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
        gl.BlitFramebuffer(0, 0, *texture.size, 0, 0, *texture.size, gl.COLOR_BUFFER_BIT, gl.NEAREST)
