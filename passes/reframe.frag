// The chain hands over the part that input_window() names.
vec4 effect(vec4 color, vec2 uv) {
    return color;
}
