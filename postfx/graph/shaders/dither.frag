// One step of ordered noise, so that rounding to 8 bits adds no bands. It stands still, which costs an encoder least.
uniform float level;

vec4 effect(vec4 color, vec2 uv) {
    vec3 noise = fract(dot(floor(uv * resolution), vec2(0.7548777, 0.5698403)) + vec3(0.0, 0.13, 0.29)) - 0.5;
    return vec4(color.rgb + 0.98 * level * noise, color.a);
}
