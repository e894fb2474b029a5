uniform sampler2D other;
// 0 gives the greater, 1 the lesser, and 2 to 5 the sum, difference, product and quotient.
uniform int operation;
uniform bool inverts;

float coverage(vec4 texel) {
    texel = clamp(texel, 0.0, 1.0);
    return dot(texel.rgb, vec3(0.2126, 0.7152, 0.0722)) * texel.a;
}

vec4 effect(vec4 color, vec2 uv) {
    float a = coverage(color), b = coverage(textureLod(other, uv, 0.0));
    float results[6] = float[6](max(a, b), min(a, b), a + b, a - b, a * b, a / max(b, 1e-6));
    float result = clamp(results[operation], 0.0, 1.0);
    return vec4(vec3(inverts ? 1.0 - result : result), 1.0);
}
