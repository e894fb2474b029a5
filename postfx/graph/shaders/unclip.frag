// Puts back what clip.frag took: all of it where the pass changed little, and its brightness where the result is bright.
uniform sampler2D original, coverage;
uniform float ceiling, opacity;
uniform bool flattens;

vec4 effect(vec4 color, vec2 uv) {
    const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);
    vec3 whole = texelFetch(original, ivec2(uv * vec2(textureSize(original, 0))), 0).rgb;
    vec3 clipped = clamp(whole, 0.0, ceiling), change = abs(color.rgb - clipped);
    float gain = (dot(max(whole, 0.0), LUMA) + 1e-6) / (dot(clipped, LUMA) + 1e-6);
    vec3 lit = color.rgb * mix(1.0, gain, smoothstep(0.25, 0.7, max(color.r, max(color.g, color.b))));
    float alike = 1.0 - smoothstep(0.01, 0.15, max(change.r, max(change.g, change.b)));
    if (flattens) {
        lit = color.rgb;
        alike = 1.0 - opacity * pf_coverage(textureLod(coverage, uv, 0.0));
    }
    return vec4(mix(lit, color.rgb + (whole - clipped), alike), color.a);
}
