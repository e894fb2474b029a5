uniform float levels;

vec4 effect(vec4 color, vec2 uv) {
    return vec4(floor(color.rgb * (levels - 1.0) + 0.5) / (levels - 1.0), color.a);
}
