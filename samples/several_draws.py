"""A pass that makes its own draws, as OnRenderImage does in Unity: python several_draws.py [INPUT]"""

import sys

from postfx import Material, Pass, RenderTexture, blit, render, temporary

LINE_BLUR = """
    uniform vec2 direction;
    vec4 effect(vec4 color, vec2 uv) {
        vec2 offset = 1.5 * direction / resolution;
        return (color + source(uv - offset) + source(uv + offset)) / 3.0;
    }
"""


class TwoWayBlur(Pass):
    horizontal = Material(LINE_BLUR, direction=(1, 0))
    vertical = Material(LINE_BLUR, direction=(0, 3))

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        with temporary(src.width // 2, src.height // 2) as half:
            blit(src, half, self.horizontal)
            blit(half, dst, self.vertical)


render(TwoWayBlur(opacity=0.9), sys.argv[1] if len(sys.argv) > 1 else "testcard", "soft.png", time=1)
