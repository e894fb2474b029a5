// Signed distances to shapes at the origin: negative inside, zero on the edge.

float sd_circle(vec2 p, float radius) {
    return length(p) - radius;
}

float sd_box(vec2 p, vec2 half_size) {
    vec2 beyond = abs(p) - half_size;
    float nearest_side = max(beyond.x, beyond.y);
    return nearest_side < 0.0 ? nearest_side : length(max(beyond, 0.0));
}

// It has no inside: subtract half a width to give it one.
float sd_segment(vec2 p, vec2 a, vec2 b) {
    float along = dot(p - a, b - a) / max(dot(b - a, b - a), 1e-12);
    return distance(p, mix(a, b, clamp(along, 0.0, 1.0)));
}

// Isosceles: the base runs from (-half_base, 0) to (half_base, 0), and the apex is at (0, height).
float sd_triangle(vec2 p, float half_base, float height) {
    p.x = abs(p.x);
    vec2 corner = vec2(half_base, 0.0);
    float to_edge = min(sd_segment(p, vec2(0.0), corner), sd_segment(p, corner, vec2(0.0, height)));
    bool inside = p.y > 0.0 && p.x * height + p.y * half_base < half_base * height;
    return inside ? -to_edge : to_edge;
}

float sd_union(float a, float b) { return min(a, b); }
float sd_intersection(float a, float b) { return max(a, b); }
float sd_subtraction(float a, float b) { return max(a, -b); }  // a without b
float sd_outline(float d, float width) { return abs(d) - 0.5 * width; }

// Coordinates in which a shape appears turned anticlockwise by an angle in radians.
vec2 sd_rotate(vec2 p, float angle) {
    return cos(angle) * p + sin(angle) * vec2(p.y, -p.x);
}

// Coordinates in which a shape appears at every multiple of the spacing.
vec2 sd_repeat(vec2 p, vec2 spacing) {
    return p - spacing * floor(p / spacing + 0.5);
}

// Coverage from 0 to 1, given the size of a pixel in the units of d.
float sd_fill(float d, float pixel) {
    return clamp(0.5 - d / pixel, 0.0, 1.0);
}

float sd_fill(float d) {
    return sd_fill(d, max(length(vec2(dFdx(d), dFdy(d))), 1e-9));
}
