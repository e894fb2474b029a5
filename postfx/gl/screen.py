"""A window's own framebuffer, as something to draw into."""

from dataclasses import dataclass

from .api import gl


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    left: int = 0
    bottom: int = 0

    def _bind_target(self) -> None:
        gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
        gl.Viewport(self.left, self.bottom, self.width, self.height)
