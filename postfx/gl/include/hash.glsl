// Randomness from integer arithmetic, so that every driver draws the same picture.

uint hash(uint x) {
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

uint hash(int x, int seed) {
    return hash(uint(x) * 0x9e3779b1u + uint(seed) * 0x7f4a7c15u + 0x632be5abu);
}

uint hash(ivec2 p, int seed) {
    return hash(uint(p.x) * 0x9e3779b1u + uint(p.y) * 0x2c1b3c6du + uint(seed) * 0x7f4a7c15u + 0x632be5abu);
}

// A hash as a number from 0 up to, but not including, 1.
float unit(uint h) {
    return float(int(h >> 8)) / 16777216.0;
}

float random(int x, int seed) { return unit(hash(x, seed)); }
float random(ivec2 p, int seed) { return unit(hash(p, seed)); }

// Smooth noise from 0 to 1, with one random value at each whole coordinate.
float value_noise(vec2 p, int seed) {
    ivec2 cell = ivec2(floor(p));
    vec2 f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(random(cell, seed), random(cell + ivec2(1, 0), seed), f.x),
               mix(random(cell + ivec2(0, 1), seed), random(cell + ivec2(1, 1), seed), f.x), f.y);
}
