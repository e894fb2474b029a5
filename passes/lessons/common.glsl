const float PI = 3.14159265;
const vec3 BLUE = vec3(0.216, 0.471, 0.698), RED = vec3(1.0, 0.329, 0.298), YELLOW = vec3(0.867, 0.910, 0.247);

// The origin in the middle, y from -1 to 1, and x in the same units. Lesson 9 explains it.
vec2 centred(vec2 uv) {
    return (2.0 * uv - 1.0) * vec2(resolution.x / resolution.y, 1.0);
}

// The same, with the origin in the middle of whichever of several strips the pixel is in.
vec2 centred_in_strip(vec2 uv, float strips) {
    return centred(vec2(uv.x - (floor(uv.x * strips) + 0.5) / strips + 0.5, uv.y));
}
