uniform sampler2D rise;  // for each of 256 levels

vec4 rise_at(float level) {
    return textureLod(rise, vec2((255.0 * level + 0.5) / 256.0, 0.5), 0.0);
}

vec4 effect(vec4 color, vec2 uv) {
    return color + vec4(rise_at(color.r).r, rise_at(color.g).g, rise_at(color.b).b, 0.0);
}
