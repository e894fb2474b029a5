// How much each guess counts, and then standing still: the more, the better the two frames agree along it.
uniform sampler2D after, guesses;
uniform float share;

float fit(vec2 uv, vec2 path, float doubt) {
    float sum = 0.0;
    for (int n = 0; n < 5; n++) {
        vec2 at = uv + (n < 4 ? vec2(2 * (n & 1) - 1, (n & 2) - 1) * 3.0 / resolution : vec2(0.0));
        vec4 a = source(at - share * path), b = textureLod(after, at + (1.0 - share) * path, 0.0);
        sum += dot(abs(a - b), vec4(0.3, 0.5, 0.2, 0.5));
    }
    float misfit = sum / 5.0 + doubt;
    return 1.0 / (misfit * misfit);
}

vec4 effect(vec4 color, vec2 uv) {
    vec4 paths = texelFetch(guesses, ivec2(gl_FragCoord.xy), 0);
    vec3 weights = vec3(fit(uv, paths.xy, 0.004), fit(uv, paths.zw, 0.004), fit(uv, vec2(0.0), 0.004));
    weights.z *= 0.6 * min(weights.z / max(weights.x, weights.y), 30.0);  // it shows as a double image, unless it is right
    return vec4(weights / dot(weights, vec3(1.0)), 1.0);
}
