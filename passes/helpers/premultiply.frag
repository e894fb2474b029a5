#include <postfx/color.glsl>

vec4 effect(vec4 color, vec2 uv) {
    return premultiply(finite(source_pixel(ivec2(gl_FragCoord.xy))));
}
