// The meter's readings, the newest first: the light, its age in seconds, and the share of the picture that had changed.
uniform sampler2D before, earlier;  // the last frame's zones and readings

vec4 effect(vec4 color, vec2 uv) {
    // A mean of cubes follows the lighter parts, so that a lit face against the dark needs no help.
    float cubes = 1e-9, changed = 0.0, lit = 1e-6;
    vec2 skin = vec2(0.0);
    ivec2 first = ivec2(15), last_lit = ivec2(0);
    for (int n = 0; n < 256; n++) {
        float light = source_pixel(ivec2(n & 15, n >> 4)).r, was = texelFetch(before, ivec2(n & 15, n >> 4), 0).r;
        cubes += light * light * light;
        changed += float(abs(light - was) > 0.2 * max(light, was) + 0.001);
        lit += float(max(light, was) > 0.002);
        ivec2 zone = ivec2(n & 15, n >> 4);
        first = light > 0.0003 ? min(first, zone) : first;
        last_lit = light > 0.0003 ? max(last_lit, zone) : last_lit;
        skin += source_pixel(zone).gb * float(abs(zone.x * 2 - 15) < 9 && zone.y > 3);  // where a face may be
    }
    // Black bars, which are alike on both sides, are no part of the picture.
    ivec2 sides = max(16 - 2 * min(first, 15 - last_lit), 4);
    float zones = float(sides.x * sides.y), scene = pow(cubes / zones, 1.0 / 3.0);
    // Skin that is dark against far brighter surroundings is metered in their place. It should lie a stop below them.
    float on_skin = skin.x / max(skin.y, 1e-6);
    float is_backlit = smoothstep(0.012, 0.03, skin.y / zones) * smoothstep(5.0, 8.0, scene / max(on_skin, 1e-4))
        * smoothstep(0.25, 0.45, scene);
    vec4 reading = vec4(exp2(mix(log2(scene), log2(max(1.7 * on_skin, 1e-4)), is_backlit)), 0.0, changed / lit, 1.0), last = texelFetch(earlier, ivec2(0), 0);
    bool is_cut = reading.z > 0.6 && reading.z > last.z + 0.25;  // a quick pan changes much in every frame
    int place = int(gl_FragCoord.x);
    if (is_cut || last.a == 0.0 || time_step <= 0.0) {
        return vec4(reading.x, float(place) * max(time_step, 1.0 / 30.0), last.a * reading.z, 1.0);
    }
    return place == 0 ? reading : texelFetch(earlier, ivec2(place - 1, 0), 0) + vec4(0.0, time_step, 0.0, 0.0);
}
