uniform float strength, threshold, width;
uniform vec3 color;
uniform vec4 background;

vec4 effect(vec4 frame, vec2 uv) {
    // Four bilinear reads half a pixel out are a Sobel filter.
    vec2 a = 0.5 * max(width * resolution.y / 1080.0, 1.0) / resolution, b = vec2(a.x, -a.y);
    vec3 rising = source(uv + a).rgb - source(uv - a).rgb, falling = source(uv + b).rgb - source(uv - b).rgb;
    float gradient = sqrt(dot(rising * rising + falling * falling, vec3(0.15, 0.25, 0.1)));
    float line = clamp((gradient - threshold) * strength, 0.0, 1.0);
    return vec4(mix(mix(frame.rgb, background.rgb, background.a), color, line), frame.a);
}
