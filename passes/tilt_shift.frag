#include <postfx/color.glsl>

uniform sampler2D near, far;
uniform vec2 near_scale, far_scale, normal;
uniform float focus, width, saturation;

vec4 effect(vec4 color, vec2 uv) {
    float outside = abs(dot(uv - vec2(0.5, focus), normal)) - 0.5 * width;
    vec4 c = mix(premultiply(finite(color)), textureLod(near, uv * near_scale, 0.0), smoothstep(0.0, 0.14, outside));
    c = unpremultiply(mix(c, textureLod(far, uv * far_scale, 0.0), smoothstep(0.1, 0.34, outside)));
    return vec4(mix(vec3(luminance(c.rgb)), c.rgb, saturation), c.a);
}
