#include <postfx/color.glsl>
#include <postfx/sampling.glsl>

uniform sampler2D before, after, path;
uniform float share;

vec4 effect(vec4 color, vec2 uv) {
    vec3 way = textureLod(path, uv, 0.0).xyz;
    vec4 a = finite(bicubic(before, uv - share * way.xy)), b = finite(bicubic(after, uv + (1.0 - share) * way.xy));
    return mix(a, b, way.z);
}
