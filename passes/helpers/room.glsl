uniform sampler2D person, room;
uniform sampler2D inside;  // a small picture of the colours well within the person; in alpha, the mask blurred

// A pixel at the edge is part person and part room, and often more room than the mask says. How much is judged by
// where its colour lies between the two, and that part is replaced by the person's own colour.
vec3 without_room(vec3 color, vec3 behind, float share, vec4 within) {
    vec3 apart = behind - within.rgb;
    float seen = clamp(dot(color - within.rgb, apart) / (dot(apart, apart) + 0.01), 0.0, 1.0);
    float is_edge = max(1.0 - smoothstep(0.7, 0.92, within.a), 1.0 - share);
    vec3 pure = color - seen * is_edge * apart;
    return clamp(pure, min(color, 0.0), max(color, 1.0));
}
