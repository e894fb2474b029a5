// What a player does between the stages that a hook can see.
#include <postfx/color.glsl>

uniform sampler2D a, b;
in vec2 uv;
out vec4 result;

#define A textureLod(a, uv, 0.0)
#define B textureLod(b, uv, 0.0)
#define TURNED(picture) textureLod(picture, vec2(uv.x, 1.0 - uv.y), 0.0)

// BT.709 in video range, as a hook finds the planes of most films.
vec4 luma(vec4 c) {
    return vec4((16.0 + 219.0 * luminance(c.rgb)) / 255.0, 0.0, 0.0, 1.0);
}

vec4 chroma(vec4 c) {
    return vec4((128.0 + 224.0 * (c.br - luminance(c.rgb)) / vec2(1.8556, 1.5748)) / 255.0, 0.0, 1.0);
}

vec4 merged(vec4 y_plane, vec4 uv_plane) {
    float y = (255.0 * y_plane.r - 16.0) / 219.0;
    vec2 br = y + (255.0 * uv_plane.rg - 128.0) / 224.0 * vec2(1.8556, 1.5748);
    return vec4(br.y, (y - 0.2126 * br.y - 0.0722 * br.x) / 0.7152, br.x, 1.0);
}

vec4 linear(vec4 c) { return vec4(to_linear(c.rgb), c.a); }
vec4 encoded(vec4 c) { return vec4(to_srgb(c.rgb), c.a); }

const float CENTRE = 0.75, SLOPE = 6.5;
const float FOOT = 1.0 / (1.0 + exp(SLOPE * CENTRE)), SPAN = 1.0 / (1.0 + exp(SLOPE * (CENTRE - 1.0))) - FOOT;

vec4 sigmoid(vec4 c) { return vec4(CENTRE - log(1.0 / (clamp(c.rgb, 0.0, 1.0) * SPAN + FOOT) - 1.0) / SLOPE, c.a); }
vec4 unsigmoid(vec4 c) { return vec4((1.0 / (1.0 + exp(SLOPE * (CENTRE - c.rgb))) - FOOT) / SPAN, c.a); }
