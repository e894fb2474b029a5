#include <postfx/color.glsl>

uniform float exposure;

vec3 exposed(vec4 color) {
    return to_linear(finite(color).rgb) * exp2(exposure);
}
