#include <postfx/color.glsl>

uniform sampler2D layer;  // premultiplied
uniform vec2 layer_scale;
in vec2 within;
out vec4 result;

void main() {
    vec2 inside = clamp((1.0 - abs(within)) / fwidth(within), 0.0, 1.0);
    result = unpremultiply(textureLod(layer, (0.5 + 0.5 * within) * layer_scale, 0.0));
    result.a *= inside.x * inside.y;
}
