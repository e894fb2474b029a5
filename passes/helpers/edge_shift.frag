uniform vec2 scale;
uniform float grow, width;  // in sigmas of the blur

vec4 effect(vec4 color, vec2 uv) {
    float level = clamp(source(uv * scale).g, 1e-3, 0.999);
    float depth = log(level / (1.0 - level)) / 1.7;  // a logistic curve is nearly a Gaussian's integral
    return vec4(vec3(smoothstep(-0.5 * width, 0.5 * width, depth + grow)), 1.0);
}
