// The quickest motion that reaches each tile, since what moves smears past its own edge.
uniform sampler2D motion;
uniform float shutter;
uniform vec2 size, resolution;
out vec4 result;

void main() {
    vec2 uv = gl_FragCoord.xy / resolution, quickest = textureLod(motion, uv, 0.0).xy;
    for (int n = 0; n < 81; n++) {
        vec2 away = vec2(n % 9 - 4, n / 9 - 4) / resolution, other = textureLod(motion, uv + away, 0.0).xy;
        bool reaches = 0.5 * shutter * length(other * size) + 1.5 * size.y / resolution.y > length(away * size);
        quickest = reaches && length(other * size) > length(quickest * size) ? other : quickest;
    }
    result = vec4(quickest, 0.0, 1.0);
}
