// The picture inside its letterbox. Left of `split`, the picture before the effects.
uniform vec4 box;  // left, bottom, width and height, in pixels
uniform sampler2D before;
uniform float split;
uniform bool is_mirrored;

vec4 effect(vec4 color, vec2 uv) {
    vec2 p = (gl_FragCoord.xy - box.xy) / box.zw;
    p.x = is_mirrored ? 1.0 - p.x : p.x;
    vec4 picture = source(p);
#ifdef SPLIT
    picture = p.x < split ? textureLod(before, p, 0.0) : picture;
    picture = abs(p.x - split) * box.z < 1.0 ? vec4(1.0) : picture;
#endif
    bool inside = all(equal(p, clamp(p, 0.0, 1.0)));
    return vec4(inside ? picture.rgb : vec3(0.0), 1.0);
}
