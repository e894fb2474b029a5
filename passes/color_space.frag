// OpenColorIO's converted() comes before this. It gets a file's own numbers, so the encoding that an EXR was given on the
// way in is undone, and what goes to an EXR is encoded for the way out.
vec4 effect(vec4 color, vec2 uv) {
#ifdef CONVERTS
#ifdef DATA_LEVELS
#ifdef PF_DEEP_LIMITED_IN
    color.rgb = (64.0 + 876.0 * color.rgb) / 1023.0;
#endif
#endif
    vec3 size = abs(color.rgb);
#ifdef PF_LINEAR_IN
    color.rgb = sign(color.rgb) * mix(size / 12.92, pow((size + 0.055) / 1.055, vec3(2.4)), step(0.04045, size));
#endif
    color.rgb = converted(vec4(color.rgb, 1.0)).rgb;
#ifdef PF_LINEAR_OUT
#ifndef FOR_DISPLAY
    size = max(abs(color.rgb), 1e-12);
    color.rgb = sign(color.rgb) * mix(12.92 * size, 1.055 * pow(size, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, size));
#endif
#endif
#endif
    return color;
}
