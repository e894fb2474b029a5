// The mean of a whole tile of directions, from the texels that lie on this one's plane.
vec4 effect(vec4 unused, vec2 uv) {
    ivec2 own = ivec2(gl_FragCoord.xy);
    vec4 here = source_pixel(own);
    vec2 sum = vec2(0.0);
    for (int n = 0; n < 25; n++) {
        ivec2 by = ivec2(n % 5, n / 5) - 2;
        vec2 other = source_pixel(own + by).xy;
        float astray = min(abs(other.y - here.y - dot(here.zw, vec2(by))), abs(other.y - here.y)) / here.y;
        float weight = (abs(by.x) == 2 ? 0.5 : 1.0) * (abs(by.y) == 2 ? 0.5 : 1.0) * max(1.0 - 30.0 * astray, 0.0);
        sum += weight * vec2(other.x, 1.0);
    }
    return vec4(sum.x / sum.y, here.yzw);
}
