"""A pass that is only a shader, with an animated uniform: python one_shader.py [INPUT]"""

import sys

from postfx import ShaderPass, render

ripple = ShaderPass(
    """
    uniform float height;
    vec4 effect(vec4 color, vec2 uv) {
        vec2 p = (uv - 0.5) * resolution / resolution.y;
        return source(uv + height * sin(40.0 * length(p) - 6.0 * time) * p);
    }
    """,
    height=lambda t: 0.015 * min(t, 2),
)
render(ripple, sys.argv[1] if len(sys.argv) > 1 else "testcard", "ripple.mp4")
