#include <postfx/color.glsl>

uniform int copies, delay, earliest;
uniform float decay;

vec4 effect(vec4 color, vec2 uv) {
    vec4 sum = premultiply(finite(color));
    float weight = 0.7, total = 1.0;
    for (int n = 1; n <= copies; n++) {
        weight *= decay;
        sum += weight * premultiply(finite(source_at(uv, max(-n * delay, earliest))));
        total += weight;
    }
    return unpremultiply(sum / total);
}
