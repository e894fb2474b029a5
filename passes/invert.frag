vec4 effect(vec4 color, vec2 uv) {
    return vec4(1.0 - color.rgb, color.a);
}
