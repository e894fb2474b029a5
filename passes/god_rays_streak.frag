uniform vec2 center;
uniform float zoom, fade;
uniform int taps;

vec4 effect(vec4 color, vec2 uv) {
    vec2 offset = uv - center;
    vec4 sum = vec4(0.0);
    float weight = 1.0, total = 0.0;
    for (int i = 0; i < taps; i++) {
        sum += weight * source(center + offset);
        total += weight;
        offset *= zoom;
        weight *= fade;
    }
    return sum / total;
}
