#include "helpers/wiener.glsl"

uniform vec3 sigma;
uniform float strength;

// Noise that was clipped at black has lifted the mean. This is by how much, for a mean that far from the limit.
vec3 lift(vec3 distance) {
    vec3 near = max(1.0 - distance / (2.3 * sigma), 0.0);
    near *= near;
    return clamp(0.85 * sigma * near * near, vec3(0.0), max(distance, 0.0));
}

vec4 effect(vec4 color, vec2 uv) {
    vec3 clean = with_band(uv * resolution);
    return vec4(clean + min(strength, 1.0) * (lift(1.0 - clean) - lift(clean)), color.a);
}
