#include <postfx/color.glsl>
#include <postfx/hash.glsl>

uniform sampler2D motion;
uniform float block, drag, heal;
uniform bool is_first, is_cut;

vec4 effect(vec4 color, vec2 uv) {
    float side = max(round(block * resolution.y), 1.0);
    ivec2 cell = ivec2(uv * resolution / side);
    vec2 moved = textureLod(motion, (vec2(cell) + 0.5) * side / resolution, 0.0).xy * resolution;
    // Whole pixels keep the blocks sharp, however often they are copied.
    vec4 dragged = premultiply(previous(uv - round(drag * moved) / resolution)), now = premultiply(finite(color));
    vec4 residual = now - premultiply(finite(source_at(uv - round(moved) / resolution, -1)));
    dragged += is_cut ? vec4(0.0) : 0.6 * residual;
    // A codec sends a block afresh more often where there is motion.
    float elapsed = time_step > 0.0 ? time_step : 1.0 / 30.0;
    float chance = (1.0 - exp2(-elapsed / heal)) * (0.5 + min(length(moved) / side * 4.0, 1.5));
    bool is_fresh = is_first || random(cell, int(hash(floatBitsToUint(time)))) < chance;
    return is_fresh ? finite(color) : clamp(unpremultiply(dragged), vec4(0.0), max(now, 1.0));
}
