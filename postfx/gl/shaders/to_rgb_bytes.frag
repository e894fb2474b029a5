// Each fragment is the next four bytes of a row of three-byte pixels. The picture's top row comes first.
uniform sampler2D picture;
uniform bool is_bgr;
out vec4 result;

vec3 color_at(int x) {
    vec3 color = texelFetch(picture, ivec2(x, float(textureSize(picture, 0).y) - gl_FragCoord.y), 0).rgb;
    return is_bgr ? color.bgr : color;
}

void main() {
    int first = 4 * int(gl_FragCoord.x), skipped = first % 3;
    vec3 a = color_at(first / 3), b = color_at(first / 3 + 1);
    result = skipped == 0 ? vec4(a, b.x) : skipped == 1 ? vec4(a.yz, b.xy) : vec4(a.z, b);
}
