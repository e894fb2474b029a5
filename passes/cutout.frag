#include "helpers/room.glsl"

vec4 effect(vec4 color, vec2 uv) {
    float share = textureLod(person, uv, 0.0).g;
    // Black where it is transparent, so that a player that ignores alpha does not show the room.
    vec3 kept = share > 0.002 ? without_room(color.rgb, textureLod(room, uv, 0.0).rgb, share, textureLod(inside, uv, 0.0)) : vec3(0.0);
    return vec4(kept, share * color.a);
}
