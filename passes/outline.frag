#include <postfx/depth.glsl>

uniform sampler2D depth;
uniform float width, angle;
uniform vec3 color;
uniform vec2 view;

// From 0 to 1: how sharply the surface turns between the two neighbours. On any flat slope it runs straight.
float turn(ivec2 texel, ivec2 by, float z) {
    vec2 size = vec2(textureSize(depth, 0)), uv = (vec2(texel) + 0.5) / size, offset = vec2(by) / size;
    vec2 around = z / vec2(distance_of(depth, texel - by), distance_of(depth, texel + by));
    vec3 here = position_at(uv, 1.0, view);
    vec3 arriving = here - position_at(uv - offset, 1.0 / around.x, view);
    vec3 leaving = position_at(uv + offset, 1.0 / around.y, view) - here;
    float cosine = dot(normalize(arriving), normalize(leaving));
    // Inverse depth is straight across a plane, so this is 0 there. A little of it is only the depth's rounding.
    float bend = abs(around.x + around.y - 2.0), least = max(0.35 * length(offset * view), 0.0011);
    float crease = (1.0 - smoothstep(cos(radians(angle)), cos(radians(0.7 * angle)), cosine)) * step(least, bend);
    bool is_inside = all(lessThan(vec2(texel + by), size)) && all(greaterThanEqual(texel - by, ivec2(0)));
    return is_inside ? max(crease, smoothstep(0.04, 0.08, bend)) : 0.0;
}

vec4 effect(vec4 pixel, vec2 uv) {
    ivec2 size = textureSize(depth, 0), texel = ivec2(uv * vec2(size));
    int reach = max(int(0.5 * width * float(size.y) + 0.5), 1);
    float z = distance_of(depth, texel);
    float line = max(turn(texel, ivec2(reach, 0), z), turn(texel, ivec2(0, reach), z));
    return vec4(mix(pixel.rgb, color, line), pixel.a);
}
