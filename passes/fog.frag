#include <postfx/color.glsl>
#include <postfx/depth.glsl>

uniform sampler2D depth, scene;
uniform float half_way;
uniform vec3 color;

vec4 effect(vec4 pixel, vec2 uv) {
    vec2 range = texelFetch(scene, ivec2(0), 0).xy;
    // Left to itself it begins at the front of the scene, which stays clear.
    float start = half_way > 0.0 ? 0.0 : exp2(range.x - range.y);
    float reach = half_way > 0.0 ? half_way : exp2(range.x + 1.5 * range.y + 0.7);
    float clear = exp2(-max(distance_at(depth, uv) - start, 0.0) / reach);
    return vec4(to_srgb(mix(to_linear(color), to_linear(pixel.rgb), clear)), pixel.a);
}
