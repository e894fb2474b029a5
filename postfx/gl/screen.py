"""A window's own framebuffer, as something to draw into."""

from dataclasses import dataclass

from .api import gl
from .texture import GLTexture


@dataclass(frozen=True)
class Screen:
    left: int = 0
    bottom: int = 0

    def bind_target(self) -> None:
        gl.BindFramebuffer(gl.FRAMEBUFFER, 0)

    def copy(self, texture: GLTexture) -> None:
        """Pixel for pixel. A software driver moves the bytes, with no shader."""
        texture.bind_target()
        gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
        size = texture.width, texture.height
        gl.BlitFramebuffer(0, 0, *size, 0, 0, *size, gl.COLOR_BUFFER_BIT, gl.NEAREST)
