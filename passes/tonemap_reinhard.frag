#include "tonemap.glsl"

vec4 effect(vec4 color, vec2 uv) {
    vec3 x = exposed(color);
    return vec4(to_srgb(x / (1.0 + x)), color.a);
}
