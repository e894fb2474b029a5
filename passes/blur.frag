#include <postfx/color.glsl>

uniform sampler2D soft;
uniform vec2 soft_scale;

vec4 effect(vec4 color, vec2 uv) {
    return unpremultiply(textureLod(soft, uv * soft_scale, 0.0));
}
