#include <postfx/depth.glsl>

uniform sampler2D distances, scene;
uniform float focused_at, widest, nearest;

float focus_distance() {
    return focused_at > 0.0 ? focused_at : exp2(texelFetch(scene, ivec2(0), 0).z);
}

// The radius in pixels of a point's disc, by the thin lens. It is below 0 in front of what is in focus.
float blur_of(float z) {
    return max(widest * (1.0 - focus_distance() / z), -nearest);
}
