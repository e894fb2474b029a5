#include "wiener.glsl"

out vec4 result;

void main() {
    result = vec4(with_band(gl_FragCoord.xy), 1.0);
}
