uniform sampler2D old, new;
uniform float amount;

// A look may have changed the size. Its picture lies between bars, as it does in a recording.
vec4 contained(sampler2D picture, vec2 uv) {
    vec2 fit = resolution / vec2(textureSize(picture, 0));
    vec2 p = 0.5 + (uv - 0.5) * fit / min(fit.x, fit.y);
    return p == clamp(p, 0.0, 1.0) ? textureLod(picture, p, 0.0) : vec4(0.0, 0.0, 0.0, 1.0);
}

vec4 effect(vec4 color, vec2 uv) {
    return mix(contained(old, uv), contained(new, uv), smoothstep(0.0, 1.0, amount));
}
