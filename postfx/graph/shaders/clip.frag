uniform float ceiling;

vec4 effect(vec4 color, vec2 uv) {
    return vec4(clamp(color.rgb, 0.0, ceiling), color.a);
}
