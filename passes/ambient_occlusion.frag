#include <postfx/depth.glsl>

uniform sampler2D depth, occlusion;
uniform int stride;
uniform float strength;

vec4 effect(vec4 color, vec2 uv) {
    float z = distance_at(depth, uv);
    vec2 at = (uv * vec2(textureSize(depth, 0)) - 0.5 - float(stride / 2)) / float(stride), sum = vec2(0.0);
    for (int n = 0; n < 4; n++) {  // of the four texels around, those at this distance count
        ivec2 corner = ivec2(n & 1, n >> 1), texel = ivec2(floor(at)) + corner;
        vec2 other = texelFetch(occlusion, clamp(texel, ivec2(0), textureSize(occlusion, 0) - 1), 0).xy;
        vec2 share = mix(1.0 - fract(at), fract(at), vec2(corner)) + 0.001;
        float astray = abs(other.y * z - 1.0) + 0.01;
        sum += share.x * share.y / (astray * astray) * vec2(other.x, 1.0);
    }
    // The exponent takes a share of the light to one of the encoded value.
    float light = pow(max(1.0 - sum.x / max(sum.y, 1e-30), 0.02), 0.9 * strength);
    return vec4(color.rgb * (z < SKY ? light : 1.0), color.a);
}
