uniform sampler2D person;
uniform vec2 margin;  // in uv

// The mask at four places around this one.
vec4 person_around(vec2 uv, float reach) {
    vec2 a = reach * margin, b = vec2(a.x, -a.y);
    return vec4(texture(person, uv + a).g, texture(person, uv - a).g, texture(person, uv + b).g, texture(person, uv - b).g);
}
