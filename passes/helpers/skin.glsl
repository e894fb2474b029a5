const vec2 SKIN = vec2(-0.64, 0.77);  // the way in which all skin lies from grey

// From 0 to 1: how like skin a colour is.
float skin_share(vec3 ycc) {
    float amount = length(ycc.yz) + 1e-6, relative = amount / (ycc.x + 0.1);
    return smoothstep(0.8, 0.93, dot(ycc.yz, SKIN) / amount) * smoothstep(0.04, 0.09, relative)
        * (1.0 - smoothstep(0.42, 0.58, relative));
}
