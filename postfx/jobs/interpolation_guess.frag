// Two guesses at the motion through each point of the new frame, one from each frame's flow.
uniform sampler2D forward;   // on the later frame: how far each point has come
uniform sampler2D backward;  // on the earlier frame: the same, with time reversed
uniform float share;

vec4 effect(vec4 color, vec2 uv) {
    vec2 early = vec2(0.0), late = vec2(0.0);
    for (int n = 0; n < 3; n++) {
        early = -textureLod(backward, uv - share * early, 0.0).xy;
        late = textureLod(forward, uv + (1.0 - share) * late, 0.0).xy;
    }
    return vec4(early, late);
}
