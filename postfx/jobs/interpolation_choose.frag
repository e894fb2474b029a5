// The motion through each point of the new frame, from one frame to the other, and how much the later one counts.
// Of a few guesses, it is the one along which the two frames agree best.
uniform sampler2D after;
uniform sampler2D forward;   // on the later frame: how far each point has come
uniform sampler2D backward;  // on the earlier frame: the same, with time reversed
uniform float share;

vec2 from_later(vec2 uv) { return textureLod(forward, uv, 0.0).xy; }
vec2 from_earlier(vec2 uv) { return -textureLod(backward, uv, 0.0).xy; }

float misfit(vec2 uv, vec2 path) {
    float sum = 0.0;
    for (int n = 0; n < 5; n++) {
        vec2 at = uv + (n < 4 ? vec2(2 * (n & 1) - 1, (n & 2) - 1) * 2.0 / resolution : vec2(0.0));
        vec4 a = source(at - share * path), b = textureLod(after, at + (1.0 - share) * path, 0.0);
        sum += dot(abs(a - b), vec4(0.3, 0.5, 0.2, 0.5));
    }
    return sum / 5.0;
}

bool is_inside(vec2 uv) {
    return all(equal(uv, clamp(uv, 0.0, 1.0)));
}

vec4 effect(vec4 color, vec2 uv) {
    vec2 early = from_earlier(uv), late = from_later(uv);
    for (int n = 0; n < 2; n++) {
        early = from_earlier(uv - share * early);
        late = from_later(uv + (1.0 - share) * late);
    }
    vec2 guesses[3] = vec2[](early, late, vec2(0.0)), sum = vec2(0.0);
    float total = 0.0;
    for (int n = 0; n < 3; n++) {
        float fit = 1.0 / (misfit(uv, guesses[n]) + (n == 2 ? 0.012 : 0.006));
        float weight = fit * fit * fit * fit;
        sum += weight * guesses[n];
        total += weight;
    }
    vec2 path = sum / total;
    float earlier = (1.0 - share) * (is_inside(uv - share * path) ? 1.0 : 0.01);
    float later = share * (is_inside(uv + (1.0 - share) * path) ? 1.0 : 0.01);
    return vec4(path, later / (earlier + later), 1.0);
}
