uniform vec4 color;
flat in float fade;
in vec2 shape;
out vec4 result;

void main() {
    float from_side = max(1.0 - shape.y - 2.0 * abs(shape.x), 0.0);
    result = vec4(color.rgb, color.a * fade * min(1.5 * from_side, 1.0) * smoothstep(0.0, 0.08, shape.y));
}
