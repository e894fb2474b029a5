// The first texel of a row is a quad's centre in uv and its half size in pixels. The second begins with its tilt.
uniform sampler2D table;
uniform vec2 resolution;
in float number;
in vec2 corner;
flat out int row;
out vec2 within;  // from -1 to 1 across the quad

void main() {
    row = int(number);
    within = corner;
    vec4 box = texelFetch(table, ivec2(0, row), 0);
    float tilt = radians(texelFetch(table, ivec2(1, row), 0).x);
    vec2 p = corner * box.zw;
    gl_Position = vec4(2.0 * (box.xy + (cos(tilt) * p + sin(tilt) * vec2(-p.y, p.x)) / resolution) - 1.0, 0.0, 1.0);
}
