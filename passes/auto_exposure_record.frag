// The meter's readings, the newest first: the light, its age in seconds, and the share of the picture that had changed.
uniform sampler2D before, earlier;  // the last frame's zones and readings

vec4 effect(vec4 color, vec2 uv) {
    // A mean of cubes follows the lighter parts, so that a lit face against the dark needs no help.
    float cubes = 1e-9, changed = 0.0, lit = 1e-6;
    for (int n = 0; n < 256; n++) {
        float light = source_pixel(ivec2(n & 15, n >> 4)).r, was = texelFetch(before, ivec2(n & 15, n >> 4), 0).r;
        cubes += light * light * light;
        changed += float(abs(light - was) > 0.2 * max(light, was) + 0.001);
        lit += float(max(light, was) > 0.002);
    }
    vec4 reading = vec4(pow(cubes / 256.0, 1.0 / 3.0), 0.0, changed / lit, 1.0), last = texelFetch(earlier, ivec2(0), 0);
    bool is_cut = reading.z > 0.6 && reading.z > last.z + 0.25;  // a quick pan changes much in every frame
    int place = int(gl_FragCoord.x);
    if (is_cut || last.a == 0.0 || time_step <= 0.0) {
        return vec4(reading.x, float(place) * max(time_step, 1.0 / 30.0), last.a * reading.z, 1.0);
    }
    return place == 0 ? reading : texelFetch(earlier, ivec2(place - 1, 0), 0) + vec4(0.0, time_step, 0.0, 0.0);
}
