// This level's light plus all that is wider. Four reads round off the corners that one bilinear read would leave.
uniform sampler2D wider;
uniform vec2 texel, weights;

vec4 effect(vec4 color, vec2 uv) {
    vec2 centre = 0.5 * gl_FragCoord.xy * texel;
    vec2 a = 0.5 * texel, b = vec2(a.x, -a.y);
    vec4 spread = textureLod(wider, centre + a, 0.0) + textureLod(wider, centre - a, 0.0)
                + textureLod(wider, centre + b, 0.0) + textureLod(wider, centre - b, 0.0);
    return weights.x * source_pixel(ivec2(gl_FragCoord.xy)) + weights.y * 0.25 * spread;
}
