// For an output that has no alpha: what was transparent must not show its hidden colour.
vec4 effect(vec4 color, vec2 uv) {
    return vec4(color.rgb * color.a, 1.0);
}
