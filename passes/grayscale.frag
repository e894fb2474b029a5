#include <postfx/color.glsl>

vec4 effect(vec4 color, vec2 uv) {
    return vec4(vec3(luminance(color.rgb)), color.a);
}
