// Replaces the colour under alpha 0 with that of the nearest visible pixels.
uniform sampler2D visible;  // premultiplied, with mipmaps

vec4 effect(vec4 color, vec2 uv) {
    vec4 near = 4096.0 * textureLod(visible, uv, 1.0) + 64.0 * textureLod(visible, uv, 3.0) + textureLod(visible, uv, 6.0);
    return color.a > 0.0 ? color : vec4(near.rgb / max(near.a, 1e-9), 0.0);
}
