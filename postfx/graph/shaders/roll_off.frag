// For a display. Mid-tones stay, and a bright colour keeps its hue while it pales toward white.
vec4 effect(vec4 color, vec2 uv) {
    vec3 light = max(from_working(color.rgb), 1e-9);
    float peak = max(light.r, max(light.g, light.b)), shown = shoulder(peak, 0.7);
    float paleness = 1.0 - 1.0 / (1.0 + 0.12 * max(peak - 1.0, 0.0));
    return vec4(to_working(shown * mix(light / peak, vec3(1.0), paleness)), color.a);
}
