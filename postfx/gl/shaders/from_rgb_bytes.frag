// Each texel of `bytes` holds the next four bytes of a row of three-byte pixels.
uniform sampler2D bytes;
uniform bool is_bgr;
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    int first = 3 * pixel.x;
    vec4 a = texelFetch(bytes, ivec2(first / 4, pixel.y), 0), b = texelFetch(bytes, ivec2((first + 2) / 4, pixel.y), 0);
    int skipped = first % 4;
    vec3 color = skipped == 0 ? a.xyz : skipped == 1 ? a.yzw : skipped == 2 ? vec3(a.zw, b.x) : vec3(a.w, b.xy);
    result = vec4(is_bgr ? color.bgr : color, 1.0);
}
