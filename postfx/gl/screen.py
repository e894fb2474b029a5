"""A window's own framebuffer, as something to draw into."""

from dataclasses import dataclass

from .api import gl
from .texture import GLTexture


@dataclass(frozen=True)
class Screen:
    left: int = 0
    bottom: int = 0
    framebuffer: int = 0
    """Or one of a host program's."""

    def bind_target(self) -> None:
        gl.BindFramebuffer(gl.FRAMEBUFFER, self.framebuffer)

    def copy(self, texture: GLTexture, size: tuple[int, int]) -> None:
        """Stretched to that size. A software driver does it more quickly than a shader would."""
        texture.bind_target()
        gl.BindFramebuffer(gl.DRAW_FRAMEBUFFER, 0)
        own = texture.width, texture.height
        gl.BlitFramebuffer(0, 0, *own, 0, 0, *size, gl.COLOR_BUFFER_BIT, gl.NEAREST if own == size else gl.LINEAR)
