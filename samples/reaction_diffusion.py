"""Patterns that grow over the picture, in a buffer: python reaction_diffusion.py [INPUT]"""

import sys
from pathlib import Path

from postfx import Material, Pass, blit, render, temporary

STEP = Material(Path(__file__).with_name("gray_scott.frag"))
SHOW = Material("""uniform sampler2D state;
    vec4 effect(vec4 c, vec2 uv) { return mix(c, vec4(1, 0.4, 0.2, 1), min(4.0 * texture(state, uv).g, 1.0)); }""")


class ReactionDiffusion(Pass):
    def on_render_image(self, src, dst):
        state = self.buffer("state", 270 * src.width // src.height, 270, "rgba32f")
        for _ in range(8):
            blit(state, between := temporary(*state.size, state.format), STEP, picture=src)
            blit(between, state, STEP, picture=src)
        blit(src, dst, SHOW, state=state)


render(ReactionDiffusion(), sys.argv[1] if len(sys.argv) > 1 else "testcard", "patterns.mp4")
