// The sound's level, from -60 dB at the bottom to 0 at the top.
uniform float level;
in vec2 uv;
out vec4 result;

void main() {
    bool is_inside = abs(uv.x - 0.5) < 0.3 && abs(uv.y - 0.5) < 0.48;
    float height = (uv.y - 0.02) / 0.96;
    vec3 lit = height > 0.95 ? vec3(1.0, 0.25, 0.2) : height > 0.8 ? vec3(1.0, 0.8, 0.2) : vec3(0.2, 0.9, 0.4);
    result = !is_inside ? vec4(0.05, 0.05, 0.06, 0.85) : vec4(height < level ? lit : vec3(0.3), 1.0);
}
