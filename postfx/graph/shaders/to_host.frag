uniform sampler2D picture;
uniform bool is_opaque;
in vec2 uv;
out vec4 result;

void main() {
    result = textureLod(picture, uv, 0.0);
    result.a = is_opaque ? 1.0 : result.a;
}
