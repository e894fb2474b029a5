uniform sampler2D table;  // 4096 texels a side

vec4 effect(vec4 color, vec2 uv) {
    ivec3 bytes = ivec3(color.rgb * 255.0 + 0.5);
    int n = bytes.r | bytes.g << 8 | bytes.b << 16;
    return vec4(texelFetch(table, ivec2(n & 4095, n >> 12), 0).rgb, color.a);
}
