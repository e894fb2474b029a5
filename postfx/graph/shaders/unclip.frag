// Puts back what clip.frag took: all of it where the pass changed little, and its brightness where the result is bright.
uniform sampler2D original, coverage;
uniform float ceiling, opacity;
uniform bool flattens;

float largest(vec3 channels) {
    return max(channels.r, max(channels.g, channels.b));
}

vec3 brightened(vec3 color, vec3 gain) {
    return color * mix(vec3(1.0), gain, smoothstep(0.25, 0.7, largest(color)));
}

#ifdef IS_PROBED
uniform sampler2D result, of_checker, of_highlights;  // the pass's result, and what it made of each probe

const float MOST_GAIN = 2.8;  // eleven times white, in light

float darkened_at(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), ivec2(resolution) - 1);
    return 1.0 - (largest(texelFetch(of_checker, pixel, 0).rgb) + 1e-4) / (largest(texelFetch(result, pixel, 0).rgb) + 1e-4);
}

// 1 where the result is made of the input's own pixel, so that the checker shows in it.
float in_place(ivec2 pixel) {
    ivec2 inward = 1 - 2 * ivec2(greaterThan(pixel, ivec2(0)));
    float here = darkened_at(pixel), side = ((pixel.x + pixel.y) & 1) == 1 ? 1.0 : -1.0;
    float across = side * (here - darkened_at(pixel + ivec2(inward.x, 0)));
    float up = side * (here - darkened_at(pixel + ivec2(0, inward.y)));
    return smoothstep(0.25, 0.35, min(across, up));
}
#endif

vec4 effect(vec4 color, vec2 uv) {
    const vec3 LUMA = vec3(0.2126, 0.7152, 0.0722);
    vec3 whole = texelFetch(original, ivec2(uv * vec2(textureSize(original, 0))), 0).rgb;
    vec3 clipped = clamp(whole, 0.0, ceiling);
    vec3 lit = brightened(color.rgb, vec3((dot(max(whole, 0.0), LUMA) + 1e-6) / (dot(clipped, LUMA) + 1e-6)));
    float alike = 1.0 - smoothstep(0.01, 0.15, largest(abs(color.rgb - clipped)));
    if (flattens) {
        lit = color.rgb;
        alike = 1.0 - opacity * pf_coverage(textureLod(coverage, uv, 0.0));
    }
    vec3 restored = mix(lit, color.rgb + (whole - clipped), alike);
#ifdef IS_PROBED
    // Elsewhere the original has no say. The result gains what the probe's highlights lost on their way through.
    ivec2 pixel = ivec2(uv * resolution);
    vec3 gain = (color.rgb + 1e-5) / (max(texelFetch(of_highlights, pixel, 0).rgb, 0.0) + 1e-5);
    restored = mix(brightened(color.rgb, clamp(gain, 1.0, MOST_GAIN)), restored, in_place(pixel));
#endif
    return vec4(restored, color.a);
}
