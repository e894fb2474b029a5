uniform float amount;

vec4 effect(vec4 color, vec2 uv) {
    vec2 shift = (uv - 0.5) * amount;
    return vec4(source(uv - shift).r, color.g, source(uv + shift).b, color.a);
}
