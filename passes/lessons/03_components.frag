// A vector's parts are .r .g .b .a, or equally .x .y .z .w. Several can be named at once.

vec4 effect(vec4 color, vec2 uv) {
    vec3 c;
    c.r = 0.6;
    c.gb = vec2(0.2, 0.9);
    return vec4(c, color.a);
}
