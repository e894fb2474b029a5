// The clipped picture, darkened in a known way. What a pass makes of it shows what that pass does with a pixel.
uniform bool is_checker;

vec4 effect(vec4 color, vec2 uv) {
    ivec2 pixel = ivec2(uv * resolution);
    vec3 darkening = is_checker ? vec3(1 + ((pixel.x + pixel.y) & 1)) : max(color.rgb, 1.0);
    return vec4(clamp(color.rgb, 0.0, 1.0) / darkening, color.a);
}
