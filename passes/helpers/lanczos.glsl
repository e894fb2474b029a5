#include <postfx/color.glsl>

// Three lobes. With s = sin(pi x / 3), sin(pi x) is 3 s - 4 s^3, which spares the second sine.
float lanczos(float x) {
    float angle = max(abs(x), 1e-3) * 1.04719755, s = sin(angle);
    return abs(x) < 3.0 ? s * s * (3.0 - 4.0 * s * s) / (angle * angle) : 0.0;
}

// One pixel of a picture that is scaled along `axis` to the size of the target. When it shrinks, the kernel widens
// with it, so that detail which is too fine is averaged and does not fold back.
vec4 resampled(sampler2D picture, vec2 uv, ivec2 axis, bool premultiplies) {
    float count = dot(vec2(textureSize(picture, 0)), vec2(axis)), center = dot(uv, vec2(axis)) * count - 0.5;
    float spread = max(count / dot(resolution, vec2(axis)), 1.0);
    int first = int(max(ceil(center - 3.0 * spread), 0.0)), last = int(min(center + 3.0 * spread, count - 1.0));
    ivec2 line = ivec2(uv * resolution) * axis.yx;
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = first; i <= last; i++) {
        vec4 texel = texelFetch(picture, line + i * axis, 0);
        float weight = lanczos((float(i) - center) / spread);
        sum += weight * (premultiplies ? premultiply(bounded(texel)) : texel);
        total += weight;
    }
    return sum / total;
}
