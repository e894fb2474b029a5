// Every colour of three bytes in turn, for filling a table: red counts quickest, and blue slowest.
uniform int pf_first_color;

vec4 pf_read(ivec2 pixel) {
    int n = pf_first_color + pixel.y * int(resolution.x) + pixel.x;
    return vec4(vec3(n & 255, n >> 8 & 255, n >> 16) * (1.0 / 255.0), 1.0);
}

void pf_load_block(ivec2 block) {}

vec4 pf_read_in_block(ivec2 pixel, int x, int y) {
    return pf_read(pixel);
}
