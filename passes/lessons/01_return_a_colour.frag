// effect() runs once for every pixel and returns its red, green, blue and alpha, each from 0 to 1.
// `color` is what the pixel was before. Here only its alpha is kept.

vec4 effect(vec4 color, vec2 uv) {
    return vec4(1.0, 1.0, 0.0, color.a);
}
