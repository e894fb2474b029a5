// A program's own texture, with the numbers that it stores. For a depth buffer, `planes` are the near and 1 / the far.
uniform sampler2D host;
uniform bool is_srgb;
uniform vec2 planes;
out vec4 result;

void main() {
    result = texelFetch(host, ivec2(gl_FragCoord.xy), 0);
    if (is_srgb) {
        vec3 light = result.rgb;
        result.rgb = mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, greaterThan(light, vec3(0.0031308)));
    }
    if (planes.x > 0.0) {
        float depth = result.r;
        result = vec4(vec3(depth < 1.0 ? 1.0 / mix(1.0 / planes.x, planes.y, depth) : 1e10), 1.0);
    }
}
