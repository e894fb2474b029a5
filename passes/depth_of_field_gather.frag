// Each texel spreads its light evenly over its own disc. What is in front of the focus and what is not are summed apart.
// The near is premultiplied by how much it covers.
uniform sampler2D small, reach;
uniform bool is_near;
uniform int blades;  // 0 is round
uniform vec2 first_side, turn;  // the normal of a side, and the cosine and sine of the angle to the next

const float PI = 3.14159265;

vec4 texel_at(ivec2 texel) {
    return texelFetch(small, clamp(texel, ivec2(0), textureSize(small, 0) - 1), 0);
}

// The radius of the smallest aperture that holds this step. A polygon has the area of the disc.
float radius_to(vec2 by) {
    float farthest = 0.0;
    vec2 side = first_side;
    for (int n = 0; n < blades; n++) {
        farthest = max(farthest, dot(by, side));
        side = vec2(dot(side, turn), side.y * turn.x - side.x * turn.y);
    }
    return blades > 0 ? farthest : length(by);
}

float nearness(float blur) {
    return smoothstep(0.4, 0.9, -blur);
}

float near_reach(ivec2 texel) {
    float widest = 0.0;
    for (int n = 0; n < 25; n++) {
        ivec2 tile = clamp(texel / 8 + ivec2(n % 5, n / 5) - 2, ivec2(0), textureSize(reach, 0) - 1);
        float blur = texelFetch(reach, tile, 0).r;
        widest = max(widest, blur + 1.0 > length(max(abs(vec2(tile * 8 - texel) + 3.5) - 3.5, 0.0)) ? blur : 0.0);
    }
    return widest > 0.4 ? widest : -1.0;
}

// What is behind spreads no farther than this texel does. At an edge, the texel stands for what lies beside it.
float far_reach(ivec2 texel) {
    float widest = abs(texel_at(texel).a);
    for (int n = 0; n < 9; n++) {
        widest = max(widest, texel_at(texel + ivec2(n % 3, n / 3) - 1).a);
    }
    return widest;
}

vec4 effect(vec4 unused, vec2 uv) {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 own = texel_at(texel), sum = vec4(0.0);
    float limit = is_near ? near_reach(texel) : far_reach(texel);
    float bound = limit < 0.0 ? -1.0 : (blades == 0 ? 1.0 : 1.0 + 4.0 / float(blades * blades) + 0.15) * (limit + 0.5);
    for (int y = -int(bound); y <= int(bound) && bound > 0.0; y++) {
        int across = int(sqrt(bound * bound - float(y * y)));
        for (int x = -across; x <= across; x++) {
            vec4 other = texel_at(texel + ivec2(x, y));
            float near = nearness(other.a), apart = radius_to(vec2(x, y));
            // Behind a near blur, what can be seen around it is all that is known.
            float radius = is_near ? -other.a : own.a < -0.9 ? limit : min(abs(other.a), limit);
            float weight = clamp(radius + 0.5 - apart, 0.0, 1.0) / max(PI * radius * radius + 0.26, 0.5 + radius);
            bool is_sharp_edge = other.a < 0.7 && limit > 1.5 && own.a >= -0.9;
            weight *= is_near ? near : (1.0 - near) * (is_sharp_edge ? 0.001 : own.a < -0.9 ? exp2(-apart) : 1.0);
            sum += weight * vec4(other.rgb, 1.0);
        }
    }
    vec3 light = sum.a > 1e-9 ? sum.rgb / sum.a : own.rgb;
    float cover = min(sum.a * 1.03, 1.0);
    return is_near ? vec4(light * cover, cover) : vec4(light, 1.0);
}
