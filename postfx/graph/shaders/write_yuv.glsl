// One fragment shades 4x2 pixels and writes them as 4:2:0 YUV, top row first.
uniform mat4x3 pf_from_rgb;
layout(location = 0) out vec4 pf_upper;
layout(location = 1) out vec4 pf_lower;
layout(location = 2) out vec4 pf_u_pair;
layout(location = 3) out vec4 pf_v_pair;

// Gives the four lumas of one half of the block, and its chroma.
vec4 pf_shade_square(ivec2 block, int x, out vec2 chroma) {
    vec3 a = pf_shade(block, x, 0).rgb, b = pf_shade(block, x + 1, 0).rgb;
    vec3 c = pf_shade(block, x, 1).rgb, d = pf_shade(block, x + 1, 1).rgb;
    chroma = (pf_from_rgb * vec4(0.25 * (a + b + c + d), 1.0)).yz;
    vec3 luma = transpose(pf_from_rgb)[0].rgb;
    return vec4(dot(a, luma), dot(b, luma), dot(c, luma), dot(d, luma)) + pf_from_rgb[3].x;
}

void main() {
    ivec2 block = ivec2(gl_FragCoord.xy);
    pf_load_block(block);
    vec2 left_chroma, right_chroma;
    vec4 left = pf_shade_square(block, 0, left_chroma);
    vec4 right = pf_shade_square(block, 2, right_chroma);
    pf_upper = vec4(left.xy, right.xy);
    pf_lower = vec4(left.zw, right.zw);
    pf_u_pair = vec4(left_chroma.x, right_chroma.x, 0.0, 0.0);
    pf_v_pair = vec4(left_chroma.y, right_chroma.y, 0.0, 0.0);
}
