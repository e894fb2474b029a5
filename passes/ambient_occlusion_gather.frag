// Red is the share of the sky that is hidden, green is inverse depth, and blue and alpha are its slope for each texel.
// Each texel of a 4x4 tile looks in directions of its own, and the next draw averages them.
#include <postfx/depth.glsl>

uniform sampler2D depth, scene;
uniform int stride;
uniform vec2 view;
uniform float radius;

const int DIRECTIONS = 4, STEPS = 5;
const float BIAS = 0.1;  // the sine of an angle that may be only rounding

vec4 effect(vec4 color, vec2 unused) {
    ivec2 own = ivec2(gl_FragCoord.xy), size = textureSize(depth, 0), texel = min(own * stride + stride / 2, size - 1);
    float z = distance_of(depth, texel);
    vec3 here = position_at((vec2(texel) + 0.5) / vec2(size), z, view);
    vec3 normal = normal_of(depth, texel, stride, view);
    float reach = clamp(radius * exp2(texelFetch(scene, ivec2(0), 0).x) / z, 0.004, 2.5 * radius);  // in heights
    float farthest = reach * view.y * z;

    int tile = (own.x & 3) * 4 + (own.y & 3);
    float start = fract(float(tile * 7) / 16.0), hidden = 0.0;
    vec2 direction = vec2(cos(0.0982 * float(tile)), sin(0.0982 * float(tile)));
    for (int turn = 0; turn < DIRECTIONS; turn++) {
        float horizon = 0.0;
        for (int n = 0; n < STEPS; n++) {
            float along = (float(n) + start + 0.3) / (float(STEPS) + 0.3);
            ivec2 other = texel + ivec2(round(direction * (1.0 + along * sqrt(along) * reach * float(size.y))));
            other = clamp(other, ivec2(0), size - 1);
            if (other == texel) continue;  // at the border; a GPU's rounding would give that step a direction
            vec3 step_there = position_at((vec2(other) + 0.5) / vec2(size), distance_of(depth, other), view) - here;
            float apart = max(length(step_there), 1e-9), sine = max(dot(normal, step_there) / apart - BIAS, 0.0);
            // What is much nearer to the camera throws no shadow, or it would have a halo.
            horizon = max(horizon, sine * clamp(2.5 - 1.5 * apart / farthest, 0.0, 1.0));
        }
        hidden += horizon / (1.0 - BIAS);
        direction = vec2(-direction.y, direction.x);
    }
    vec2 slope = normal.xy * view / (dot(normal, here) * vec2(size)) * float(stride);
    return z < SKY ? vec4(hidden / float(DIRECTIONS), 1.0 / z, slope) : vec4(0.0, 1.0 / z, 0.0, 0.0);
}
