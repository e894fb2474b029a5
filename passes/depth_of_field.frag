#include <postfx/color.glsl>
#include "depth_of_field_lens.glsl"

uniform sampler2D far, near;
uniform int stride;
uniform vec2 scale;

vec4 effect(vec4 color, vec2 uv) {
    float blur = blur_of(distance_at(distances, uv)), texel = float(stride);
    float softness = blur > 0.0 ? smoothstep(0.3, max(0.8 * texel, 0.6), blur) : smoothstep(0.4, 0.9, -blur / texel);
    vec4 front = textureLod(near, uv * scale, 0.0);
    vec3 behind = mix(to_linear(color.rgb), textureLod(far, uv * scale, 0.0).rgb, softness);
    vec3 result = to_srgb(behind * (1.0 - front.a) + front.rgb);
    return vec4(softness + front.a > 0.0 ? result : color.rgb, color.a);
}
