// A vec3 holds three numbers, and vectors can be built from shorter ones.

vec4 effect(vec4 color, vec2 uv) {
    vec3 cyan = vec3(0.0, 1.0, 1.0);
    return vec4(cyan, color.a);
}
