#include "helpers/ink.glsl"

uniform vec4 color;
uniform bool pale;
uniform sampler2D picture;
flat in float fade;
in vec2 shape;
out vec4 result;

void main() {
    float from_side = max(1.0 - shape.y - 2.0 * abs(shape.x), 0.0);
    float opacity = color.a * fade * min(1.5 * from_side, 1.0) * smoothstep(0.0, 0.08, shape.y);
    // A pale drop still shows on skin, so it turns dark later than other marks do.
    float inked = is_lit() * needs_ink(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb - 0.12);
    vec4 dark = vec4(color.rgb * mix(vec3(1.0), 0.36 * color.rgb, inked), min(opacity * (1.0 + 0.6 * inked), 1.0));
    // Water is a lens: against the light, one side of a drop glints and the other is a little darker than its ground.
    vec3 ground = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb;
    vec3 lens = mix(max(color.rgb, 0.5 + 0.5 * ground), 0.8 * ground * sqrt(color.rgb), smoothstep(-0.05, 0.1, shape.x));
    result = pale ? vec4(mix(color.rgb, lens, inked), min(opacity * (1.0 + 0.6 * inked), 1.0)) : dark;
}
