uniform float amount;
uniform vec2 center;
uniform bool keep_edges;

vec2 source_uv(vec2 uv) {
    vec2 offset = uv - center;
    vec2 p = offset * resolution / (0.5 * length(resolution));  // length 1 in the corners
    float k = amount > 0.0 ? amount : 0.3 * amount;  // past -1/3 the picture would fold over
    // A barrel reaches furthest in the corners, and a pincushion at the middle of the nearest side.
    float furthest = k > 0.0 ? 1.0 : pow(min(resolution.x, resolution.y) / length(resolution), 2.0);
    vec2 cropped = offset * (1.0 + k * dot(p, p)) / (1.0 + k * furthest);

    vec2 outward = offset / max(mix(center, 1.0 - center, greaterThan(offset, vec2(0.0))), 1e-6);  // 1 at each edge
    vec2 inward = 1.0 - outward * outward;
    return center + (keep_edges ? offset * (1.0 - k / (1.0 + k) * inward.x * inward.y) : cropped);
}

vec4 effect(vec4 color, vec2 uv) {
    return source(source_uv(uv));
}
