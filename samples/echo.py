"""An echo, from the frames before this one: python echo.py [INPUT]"""

import sys

from postfx import ShaderPass, render

ECHO = """
    #pragma frames -12 0
    vec4 effect(vec4 color, vec2 uv) {
        return 0.4 * color + 0.3 * source_at(uv, -4) + 0.2 * source_at(uv, -8) + 0.1 * source_at(uv, -12);
    }
"""

render(ShaderPass(ECHO), sys.argv[1] if len(sys.argv) > 1 else "testcard", "echo.mp4")
