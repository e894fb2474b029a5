// Luma and two colour differences, with the weights by which noise is measured.

vec3 to_ycc(vec3 c) {
    float luma = dot(c, vec3(0.299, 0.587, 0.114));
    return vec3(luma, (c.br - luma) * vec2(0.5643, 0.7133));
}

vec3 from_ycc(vec3 c) {
    vec2 differences = c.yz / vec2(0.5643, 0.7133);
    return c.x + vec3(differences.y, -dot(differences, vec2(0.114, 0.299)) / 0.587, differences.x);
}
