// Curves from 0..1 to 0..1. postfx.easing has the same ones, for parameters.

// Seconds into the current turn of a loop.
float loop(float t, float period) { return t - period * floor(t / period); }

// Progress through one act: 0 before it and 1 after.
float act(float t, float start, float duration) { return clamp((t - start) / duration, 0.0, 1.0); }

float ease_linear(float x) { return clamp(x, 0.0, 1.0); }
float ease_power_in(float x, float power) { return x <= 0.0 ? 0.0 : pow(min(x, 1.0), power); }
float ease_power_out(float x, float power) { return 1.0 - ease_power_in(1.0 - x, power); }
float ease_smoothstep(float x) { return smoothstep(0.0, 1.0, x); }
float ease_sine(float x) { return 0.5 - 0.5 * cos(3.14159265 * ease_linear(x)); }
