// From the person's mask: they are at a distance of 1, and the room is far behind.
vec4 effect(vec4 mask, vec2 uv) {
    return vec4(vec3(1.0 / mix(0.02, 1.0, smoothstep(0.2, 0.8, mask.r))), 1.0);
}
