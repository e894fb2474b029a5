// Reading a texture of distances, as `@depth` gives.

const float SKY = 6e4;  // from here on, a distance is no part of the scene

// Of one texel, since a blend of two distances lies on neither thing. What a warp has left empty is far away.
float distance_of(sampler2D depth, ivec2 texel) {
    float z = texelFetch(depth, clamp(texel, ivec2(0), textureSize(depth, 0) - 1), 0).r;
    return z > 0.0 ? min(z, 1e10) : 1e10;
}

float distance_at(sampler2D depth, vec2 uv) {
    return distance_of(depth, ivec2(uv * vec2(textureSize(depth, 0))));
}

// In the camera's space, with z away from it. `view` is the picture's width and height at a distance of 1.
vec3 position_at(vec2 uv, float z, vec2 view) {
    return vec3((uv - 0.5) * view * z, z);
}

// From the two neighbours on an axis, the step to the one that lies on this surface: beyond it the surface runs straight on.
vec3 step_along(sampler2D depth, ivec2 texel, ivec2 by, vec2 view) {
    vec2 size = vec2(textureSize(depth, 0));
    float z = distance_of(depth, texel), ahead = distance_of(depth, texel + by), behind = distance_of(depth, texel - by);
    float bend_ahead = abs(1.0 / z - 2.0 / ahead + 1.0 / distance_of(depth, texel + 2 * by));
    float bend_behind = abs(1.0 / z - 2.0 / behind + 1.0 / distance_of(depth, texel - 2 * by));
    bool has_ahead = all(lessThan(vec2(texel + 2 * by), size)), has_behind = all(greaterThanEqual(texel - 2 * by, ivec2(0)));
    float side = !has_behind || (has_ahead && bend_ahead < bend_behind) ? 1.0 : -1.0;
    vec2 uv = (vec2(texel) + 0.5) / size;
    return side * (position_at(uv + side * vec2(by) / size, side > 0.0 ? ahead : behind, view) - position_at(uv, z, view));
}

// It points toward the camera, so its z is below 0. `reach` is in texels.
vec3 normal_of(sampler2D depth, ivec2 texel, int reach, vec2 view) {
    float scale = 1.0 / distance_of(depth, texel);
    return normalize(cross(scale * step_along(depth, texel, ivec2(0, reach), view), scale * step_along(depth, texel, ivec2(reach, 0), view)));
}
