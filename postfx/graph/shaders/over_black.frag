// For an output that has no alpha: what was transparent must not show its hidden colour.
// A file of linear light has its alpha multiplied in as light, and a flame there has light and hardly any alpha.
uniform bool as_light;

vec4 effect(vec4 color, vec2 uv) {
    if (!as_light) {
        return vec4(color.rgb * color.a, 1.0);
    }
    vec3 size = abs(color.rgb);
    vec3 light = color.a * mix(size / 12.92, pow((size + 0.055) / 1.055, vec3(2.4)), greaterThan(size, vec3(0.04045)));
    vec3 coded = mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
    return vec4(sign(color.rgb) * coded, 1.0);
}
