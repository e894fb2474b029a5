uniform sampler2DArray pf_frames;  // a ring
uniform ivec2 pf_frame_range;
uniform int pf_present, pf_layers;

vec4 source_at(vec2 uv, int offset) {
    int layer = pf_present + clamp(offset, pf_frame_range.x, pf_frame_range.y);
    layer += layer < 0 ? pf_layers : layer >= pf_layers ? -pf_layers : 0;
    return textureLod(pf_frames, vec3(uv, layer), 0.0);
}
