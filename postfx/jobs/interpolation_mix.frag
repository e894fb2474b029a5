#include <postfx/sampling.glsl>

uniform sampler2D before, after, guesses, weights;
uniform float share;

float is_inside(vec2 uv) {
    return uv == clamp(uv, 0.0, 1.0) ? 1.0 : 0.01;
}

vec4 along(vec2 uv, vec2 path) {
    vec2 was = uv - share * path, will_be = uv + (1.0 - share) * path;
    float earlier = (1.0 - share) * is_inside(was), later = share * is_inside(will_be);
    return mix(bicubic(before, was), bicubic(after, will_be), later / (earlier + later));
}

vec4 effect(vec4 color, vec2 uv) {
    vec4 paths = textureLod(guesses, uv, 0.0), still = mix(color, textureLod(after, uv, 0.0), share);
    vec3 weight = textureLod(weights, uv, 0.0).xyz;
    vec4 sum = weight.x * along(uv, paths.xy) + weight.y * along(uv, paths.zw) + weight.z * still;
    return sum / dot(weight, vec3(1.0));
}
