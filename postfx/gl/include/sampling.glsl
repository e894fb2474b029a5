// Reading a picture between its pixels.

// Catmull-Rom, which keeps the detail that a bilinear read blurs. The four corner reads weigh little, and are left out.
vec4 bicubic(sampler2D picture, vec2 uv) {
    vec2 size = vec2(textureSize(picture, 0)), corner = floor(uv * size - 0.5) + 0.5;
    vec2 t = uv * size - corner, s = 1.0 - t;
    vec2 low = -0.5 * t * s * s, high = -0.5 * t * t * s, middle = 1.0 - low - high;
    vec2 before = (corner - 1.0) / size, after = (corner + 2.0) / size;
    vec2 within = (corner + t * (0.5 + t * (2.0 - 1.5 * t)) / middle) / size;
    vec4 sum = middle.x * middle.y * textureLod(picture, within, 0.0)
        + middle.y * (low.x * textureLod(picture, vec2(before.x, within.y), 0.0)
                      + high.x * textureLod(picture, vec2(after.x, within.y), 0.0))
        + middle.x * (low.y * textureLod(picture, vec2(within.x, before.y), 0.0)
                      + high.y * textureLod(picture, vec2(within.x, after.y), 0.0));
    return sum / (middle.x + middle.y - middle.x * middle.y);
}
