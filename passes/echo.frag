#include <postfx/color.glsl>

uniform int copies, delay, earliest;
uniform float decay;
uniform sampler2D motion;

vec4 effect(vec4 color, vec2 uv) {
    // What is moving here now stays nearly solid, in front of its copies.
    vec2 moved = textureLod(motion, uv, 0.0).xy * resolution / resolution.y;
    float weight = 1.0, total = 1.0 + 5.0 * smoothstep(0.0007, 0.003, length(moved));
    vec4 sum = total * premultiply(finite(color));
    for (int n = 1; n <= copies; n++) {
        weight *= decay;
        sum += weight * premultiply(finite(source_at(uv, max(-n * delay, earliest))));
        total += weight;
    }
    return unpremultiply(sum / total);
}
