#include <postfx/color.glsl>
#include "helpers/room.glsl"

uniform sampler2D layer;
uniform vec2 layer_scale;
uniform float wrap;

vec4 effect(vec4 color, vec2 uv) {
    vec3 behind = textureLod(room, uv, 0.0).rgb;
    float share = textureLod(person, uv, 0.0).g;
    vec4 scene = textureLod(layer, 0.5 + (uv - 0.5) * layer_scale, 0.0);
    scene = over(scene, vec4(behind, color.a));
    vec4 within = textureLod(inside, uv, 0.0);
    vec3 kept = without_room(color.rgb, behind, share, within);
    vec3 light = wrap * min(2.2 * (1.0 - within.a), 0.55) * scene.a * min(scene.rgb, 1.0);
    return over(vec4(kept + light * max(1.0 - kept, 0.0), share * color.a), scene);
}
