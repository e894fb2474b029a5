#include "helpers/ycc.glsl"

uniform sampler2D table;  // for each luma: the new one, and a shift of colour
uniform float saturation, tones, skin;

const vec2 SKIN = vec2(-0.64, 0.77);  // the way in which all skin lies from grey

vec4 effect(vec4 color, vec2 uv) {
#ifdef MATCHES
    vec3 was = to_ycc(color.rgb), entry = textureLod(table, vec2((63.0 * was.x + 0.5) / 64.0, 0.5), 0.0).rgb;
    float luma = mix(was.x, entry.x, tones), room = clamp(8.0 * min(luma, 1.04 - luma), 0.0, 1.0);
    vec2 chroma = saturation * was.yz + room * entry.yz;

    float amount = length(was.yz) + 1e-6, relative = amount / (was.x + 0.1);
    float is_skin = smoothstep(0.8, 0.93, dot(was.yz, SKIN) / amount) * smoothstep(0.04, 0.09, relative)
        * (1.0 - smoothstep(0.36, 0.52, relative));
    vec2 held = was.yz * clamp(dot(chroma, was.yz) / (amount * amount), min(0.75, saturation), 1.4);
    color.rgb = from_ycc(vec3(luma, mix(chroma, held, skin * is_skin)));
#endif
    return color;
}
