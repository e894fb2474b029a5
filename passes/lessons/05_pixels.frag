// `resolution` is the frame's size, so uv times resolution is a position in pixels.

vec4 effect(vec4 color, vec2 uv) {
    vec2 pixel = uv * resolution;
    vec3 c = pixel.x > 50.0 ? vec3(0.537, 0.741, 0.408) : vec3(0.886, 0.576, 0.898);
    return vec4(c, color.a);
}
