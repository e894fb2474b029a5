uniform sampler2D other;
uniform bool inverts;

float coverage(vec4 texel) {
    return dot(texel.rgb, vec3(0.2126, 0.7152, 0.0722)) * texel.a;
}

vec4 effect(vec4 color, vec2 uv) {
    float either = max(coverage(color), coverage(textureLod(other, uv, 0.0)));
    return vec4(vec3(inverts ? 1.0 - either : either), 1.0);
}
