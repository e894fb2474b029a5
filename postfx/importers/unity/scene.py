"""Depth, coded as a Unity camera with planes at 0.3 and 1000 would give it to a shader."""

from ...graph.draw import RenderTexture
from ...graph.graph import temporary
from ...graph.material import Material, blit

DEPTH, DEPTH_NORMALS, NORMALS = "_CameraDepthTexture", "_CameraDepthNormalsTexture", "_CameraNormalsTexture"
NAMES = {DEPTH: 0, "_LastCameraDepthTexture": 0, DEPTH_NORMALS: 1, NORMALS: 2}

_CODED = Material("""
#include <postfx/depth.glsl>
uniform sampler2D depth;
uniform int kind;

vec4 effect(vec4 unused, vec2 uv) {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    float z = clamp(distance_of(depth, texel), 0.3, 1000.0);
    if (kind == 0) {
        return vec4((3.3333 - 1.0 / z) / 3.3323);
    }
    // Unity's usual camera sees 60 degrees, and looks down -z.
    vec3 normal = normal_of(depth, texel, 1, 1.1547 * resolution / resolution.y) * vec3(1.0, 1.0, -1.0);
    vec2 digits = fract(min(z / 1000.0, 0.99999) * vec2(1.0, 255.0));
    vec2 projected = normal.xy / (normal.z + 1.0) / 1.7777 * 0.5 + 0.5;
    return kind == 1 ? vec4(projected, digits.x - digits.y / 255.0, digits.y) : vec4(normal, 0.0);
}
""")


def camera_texture(name: str, depth: RenderTexture) -> RenderTexture:
    blit(None, coded := temporary(*depth.size, "rgba32f"), _CODED, depth=depth, kind=NAMES[name])
    return coded
