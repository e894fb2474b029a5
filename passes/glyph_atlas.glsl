uniform sampler2D sheet;
uniform vec2 sheet_grid;
uniform int glyph_count;
uniform float glyph_inset;

// Coverage of a glyph at a point of its cell. The level is explicit, since coordinates jump at every cell border.
float glyph(int index, vec2 point) {
    float row = floor((float(index) + 0.5) / sheet_grid.x);
    vec2 corner = vec2(float(index) - row * sheet_grid.x, row);
    return textureLod(sheet, (corner + glyph_inset + point * (1.0 - 2.0 * glyph_inset)) / sheet_grid, 0.0).r;
}
