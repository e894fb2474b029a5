uniform float strength, softness;

vec4 effect(vec4 color, vec2 uv) {
    float outward = length(uv - 0.5) * 1.41421356;  // 1 in the corners
    float fade = smoothstep(0.7 - 0.65 * softness, 0.705 + 0.4 * softness, outward);
    return vec4(color.rgb * (1.0 - strength * fade), color.a);
}
