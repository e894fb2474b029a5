const loaded = {};
function require(path) {
  const name = path.match(/(\w+)(\.js)?$/)[1];
  if (!loaded[name]) new Function("module", "exports", SOURCES[name] ?? "")(loaded[name] = {exports: {}}, loaded[name].exports);
  return loaded[name].exports;
}

// The host departs from the ISF specification in three ways that spoil its own pictures. They are mended here.
function mend() {
  // 1. It splits a macro's arguments at every comma, and so reads IMG_NORM_PIXEL(image, vec2(x, y)) at (x, x).
  require("ISFParser").prototype.replaceSpecialFunctions = source => `
    #define IMG_THIS_PIXEL(image) texture2D(image, isf_FragNormCoord)
    #define IMG_THIS_NORM_PIXEL(image) texture2D(image, isf_FragNormCoord)
    #define IMG_NORM_PIXEL(image, point) texture2D(image, vec2(point))
    #define pixel_of(size, image, point) texture2D(image, vec2(point) / size)
    ${source.replace(/IMG_SIZE\((\w+)\)/g, "_$1_imgSize").replace(/IMG_PIXEL\(\s*(\w+)/g, "pixel_of(_$1_imgSize, $1")}`;
  // 2. A pass sees what the passes before it drew only in the next frame.
  const renderer = require("ISFRenderer").prototype, draw = renderer.draw;
  renderer.draw = function (canvas) {
    const passes = this.model.passes, setValue = this.setValue;
    passes.forEach((pass, index) => {
      this.setValue = (name, value) => setValue.call(this, name, name == "PASSINDEX" ? index : value);
      this.model.passes = [pass];
      for (const other of passes) other.buffer.flip = function () { this.flipFlop ^= other == pass; };
      for (const {target, buffer, width, height} of passes) {
        if (target) buffer.setSize(...[width, height].map(side => this.evaluateSize(canvas, side)));
      }
      Object.assign(this.contextState, {textureIndex: 0, reset() {}});  // so that buffers do not take the images' units
      this.pushTextures();
      draw.call(this, canvas);
    });
    Object.assign(this, {setValue}).model.passes = passes;
  };
  // 3. Sizes are not made whole.
  const evaluateSize = renderer.evaluateSize;
  renderer.evaluateSize = function (...given) { return Math.max(Math.floor(evaluateSize.apply(this, given)), 1); };
}

// Draws an ISF filter in its own host, on a clock that we set, and gives the last frame without its alpha.
async function drawn(fragment, vertex, addresses, moments) {
  const [frame, extra] = addresses.map(src => Object.assign(new Image(), {src}));
  await Promise.all([frame.decode(), extra.decode()]);
  const canvas = Object.assign(document.createElement("canvas"), {width: frame.width, height: frame.height});
  const gl = canvas.getContext("webgl", {alpha: false, antialias: false, preserveDrawingBuffer: true});
  gl.getExtension("OES_texture_float");
  gl.getExtension("OES_texture_float_linear");
  try {
    const renderer = new (require("ISFRenderer"))(gl);
    renderer.loadSource(fragment, vertex ?? undefined);
    if (!renderer.valid) return String(renderer.error?.message ?? renderer.error);
    if (Object.keys(renderer.model.imports ?? {}).length) return "it does not load IMPORTED pictures";
    moments.forEach((time, index) => {
      const clock = {TIME: time, TIMEDELTA: index && time - moments[index - 1], FRAMEINDEX: index, DATE: [2000, 1, 1, time]};
      renderer.setDateUniforms = () => Object.entries(clock).forEach(([name, value]) => renderer.setValue(name, value));
      for (const {NAME, TYPE} of renderer.model.inputs) if (TYPE == "image") renderer.setValue(NAME, NAME == "inputImage" ? frame : extra);
      renderer.draw(canvas);
    });
    return canvas.toDataURL();
  } catch (error) {
    return String(error?.message ?? error);
  } finally {
    gl.getExtension("WEBGL_lose_context").loseContext();
  }
}
