// For each zone: its light, the light on what has the colour of skin, and how much of it does.
#include <postfx/color.glsl>
#include "helpers/ycc.glsl"
#include "helpers/skin.glsl"

uniform sampler2D zones;
uniform vec2 size;  // of the frame

vec4 effect(vec4 color, vec2 uv) {
    vec2 skin = vec2(0.0);
    for (int n = 0; n < 16; n++) {
        vec4 c = min(finite(source_pixel(ivec2(size * (uv + ((vec2(n & 3, n >> 2) + 0.5) / 4.0 - 0.5) / resolution)))), 1.0);
        skin += c.a * skin_share(to_ycc(c.rgb)) * vec2(luminance(to_light(c.rgb)), 1.0);
    }
    return vec4(texelFetch(zones, ivec2(gl_FragCoord.xy), 0).r, skin / 16.0, 1.0);
}
