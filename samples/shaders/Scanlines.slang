#version 450
// For RetroArch. Each row of the source is a beam, which is wider where it is brighter.

layout(push_constant) uniform Push {
    vec4 SourceSize;
    float DEPTH;
} params;
layout(std140, set = 0, binding = 0) uniform UBO {
    mat4 MVP;
} global;

#pragma parameter DEPTH "How dark the gaps are" 0.7 0.0 1.0 0.05

#pragma stage vertex
layout(location = 0) in vec4 Position;
layout(location = 1) in vec2 TexCoord;
layout(location = 0) out vec2 place;

void main() {
    gl_Position = global.MVP * Position;
    place = TexCoord;
}

#pragma stage fragment
layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;
layout(set = 0, binding = 2) uniform sampler2D Source;

void main() {
    vec3 color = texture(Source, place).rgb;
    float from_beam = 2.0 * fract(place.y * params.SourceSize.y) - 1.0;
    vec3 beam = exp(-from_beam * from_beam / (0.25 + 0.75 * color));
    result = vec4(color * mix(vec3(1.0), 1.25 * beam, params.DEPTH), 1.0);
}
