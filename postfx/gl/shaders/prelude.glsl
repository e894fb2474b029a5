// What every effect() can see.
uniform float time;
uniform float time_step;
uniform vec2 resolution;
uniform sampler2D pf_source;

vec4 source(vec2 uv) {
    return textureLod(pf_source, uv, 0.0);
}

vec4 source_pixel(ivec2 pixel) {
    return texelFetch(pf_source, clamp(pixel, ivec2(0), textureSize(pf_source, 0) - 1), 0);
}
