// uv says where the pixel is: (0, 0) at the bottom left and (1, 1) at the top right.

vec4 effect(vec4 color, vec2 uv) {
    vec3 c = vec3(0.886, 0.576, 0.898);
    if (uv.x > 0.5) c = vec3(0.537, 0.741, 0.408);
    return vec4(c, color.a);
}
