uniform sampler2D curve;
uniform sampler3D cube;
uniform vec3 curve_low, curve_scale, cube_low, cube_scale;
uniform float curve_last, cube_last;

vec3 curve_entry(int index) {
    return texelFetch(curve, ivec2(index & 255, index >> 8), 0).rgb;
}

vec3 through_curve(vec3 c) {
    vec3 position = clamp((c - curve_low) * curve_scale, 0.0, curve_last);
    ivec3 i = ivec3(min(position, curve_last - 1.0));
    return mix(vec3(curve_entry(i.r).r, curve_entry(i.g).g, curve_entry(i.b).b),
               vec3(curve_entry(i.r + 1).r, curve_entry(i.g + 1).g, curve_entry(i.b + 1).b), position - vec3(i));
}

// Tetrahedral: walk from the cell's dark corner to its bright one, along the axes in order of how far in we are.
vec3 through_cube(vec3 c) {
    vec3 position = clamp((c - cube_low) * cube_scale, 0.0, cube_last);
    ivec3 corner = ivec3(min(position, cube_last - 1.0));
    vec3 f = position - vec3(corner);
    ivec3 wins = ivec3(f.r >= f.g, f.g >= f.b, f.b > f.r);
    ivec3 rank = wins + 1 - wins.brg;  // 2 for the axis walked first, 0 for the last
    float most = max(f.r, max(f.g, f.b)), least = min(f.r, min(f.g, f.b));
    float middle = f.r + f.g + f.b - most - least;
    return (1.0 - most) * texelFetch(cube, corner, 0).rgb
         + (most - middle) * texelFetch(cube, corner + (rank >> 1), 0).rgb
         + (middle - least) * texelFetch(cube, corner + min(rank, 1), 0).rgb
         + least * texelFetch(cube, corner + 1, 0).rgb;
}

vec4 effect(vec4 color, vec2 uv) {
#if CURVE
    color.rgb = through_curve(color.rgb);
#endif
#if CUBE
    color.rgb = through_cube(color.rgb);
#endif
    return color;
}
