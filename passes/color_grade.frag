#include <postfx/color.glsl>

uniform vec3 light, exponent;
uniform mat4x3 grade;

vec4 effect(vec4 color, vec2 uv) {
    vec3 exposed = to_srgb(to_linear(color.rgb) * light);
    return vec4(pow(clamp(grade * vec4(exposed, 1.0), 1e-20, 1000.0), exponent), color.a);
}
