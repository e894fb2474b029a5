#include "chroma_key_distance.glsl"

uniform float spill;
uniform sampler2D background;
uniform sampler2D screen, subject;  // the colours of each near this place, premultiplied by how much there is
uniform vec2 screen_scale, subject_scale;

const float NOISE = 0.05;  // of the way from the screen to the subject
const float LEAST_NEARBY = 2e-4;

// Where the screen meets the subject, a pixel is a mix of the two, as in hair and motion blur.
vec4 unmixed(vec3 c, vec2 uv) {
    vec4 back = textureLod(screen, uv * screen_scale, 0.0), front = textureLod(subject, uv * subject_scale, 0.0);
    float rough = rough_matte(c);
    float at_edge = smoothstep(LEAST_NEARBY, 5.0 * LEAST_NEARBY, min(back.a, 4.0 * front.a));
    vec3 behind = back.rgb / max(back.a, 1e-6), before = front.rgb / max(front.a, 1e-6);

    // A colour that is no mix of those two belongs to some other part of the subject, which is taken for grey.
    vec2 line = chroma(before) - chroma(behind), from_screen = chroma(c) - chroma(behind);
    float along = clamp(dot(from_screen, line) / max(dot(line, line), 1e-5), 0.0, 1.0);
    float misfit = distance(c, mix(behind, before, along));
    float own_lean = mix(lean(before), max(lean(before), 0.0), smoothstep(0.04, 0.12, misfit));
    float span = lean(behind) - own_lean;
    float share = (lean(behind) - lean(c)) / max(span, 1e-3);

    float trust = at_edge * smoothstep(0.15, 0.3, span);
    // Blue clothes lean toward a blue screen, but lie off the line.
    trust *= 1.0 - rough * smoothstep(0.15, 0.25, misfit) * step(0.6, share);
    float matte = mix(rough, clamp((share - NOISE) / (1.0 - 2.0 * NOISE), 0.0, 1.0), trust);
    vec3 own = mix(before, (c - (1.0 - matte) * behind) / max(matte, 1e-3), smoothstep(0.05, 0.5, matte));
    return vec4(mix(c, clamp(own, 0.0, max(1.0, max(c.r, max(c.g, c.b)))), trust), matte);
}

vec4 effect(vec4 color, vec2 uv) {
    vec4 keyed = unmixed(color.rgb, uv);
    float matte = keyed.a;

    // Spill is chroma within a wedge around the key's hue. Taking it away as the key's own colour also takes away
    // the light that it added.
    vec2 c = chroma(keyed.rgb), k = chroma(key);
    float spilt = max(dot(c, k) - 0.75 * abs(c.x * k.y - c.y * k.x), 0.0) / max(dot(k, k), 1e-4);
    vec3 clean = max(keyed.rgb - spill * spilt * (key - min(key.r, min(key.g, key.b))), 0.0);

    vec2 fit = resolution / vec2(textureSize(background, 0));
    vec4 behind = textureLod(background, 0.5 + (uv - 0.5) * fit / max(fit.x, fit.y), 0.0);
    return behind.a > 0.0 ? over(vec4(clean, matte * color.a), behind) : vec4(clean, matte * color.a);
}
