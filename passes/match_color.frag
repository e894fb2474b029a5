#include "helpers/ycc.glsl"
#include "helpers/skin.glsl"

uniform sampler2D table;  // for each luma: the new one, and a shift of colour
uniform float saturation, tones, skin;
uniform vec3 gain, lift;
uniform float is_cast;  // how far the two pictures differ only by that gain and lift

vec4 effect(vec4 color, vec2 uv) {
#ifdef MATCHES
    vec3 was = to_ycc(color.rgb), entry = textureLod(table, vec2((63.0 * was.x + 0.5) / 64.0, 0.5), 0.0).rgb;
    float luma = mix(was.x, entry.x, tones);
    float room = smoothstep(0.02, 0.25, luma) * clamp(8.0 * (1.04 - luma), 0.0, 1.0);  // black and white stay neutral
    vec2 chroma = saturation * was.yz + room * entry.yz;
    vec2 held = was.yz * min(clamp((luma + 0.1) / (was.x + 0.1), 0.9, 1.1), 4.0 * saturation);
    vec3 graded = vec3(luma, mix(chroma, held, skin * skin_share(was)));

    vec3 relit = to_ycc(gain * color.rgb + lift);
    relit.x = mix(was.x, relit.x, tones);
    color.rgb = from_ycc(mix(graded, relit, is_cast));
#endif
    return color;
}
