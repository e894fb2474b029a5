// A tap on the picture, or a shape drawn on it, for the parameter that has asked. Places are in uv.
import { byId, clamp } from "./dom.js";
import { ask } from "./run.js";

const LEAST_SIDE = 0.02;
const PROMPTS = { face: "Tap a face", colour: "Tap the colour", point: "Tap a place", rect: "Drag a rectangle", ellipse: "Drag an ellipse" };
const layer = byId("aim"), outline = byId("outline");
let wanted = null, start = null;

export function placeOf(event) {
  const box = byId("frame").getBoundingClientRect(), x = (event.clientX - box.left) / box.width;
  const isMirrored = byId("frame").classList.contains("mirrored");
  return [isMirrored ? 1 - x : x, (box.bottom - event.clientY) / box.height].map((side) => clamp(side, 0, 1));
}

export const boxBetween = ([x, y], [x2, y2]) => [(x + x2) / 2, (y + y2) / 2, Math.abs(x2 - x), Math.abs(y2 - y)];

export function lay(node, [x, y, width, height]) {
  const percent = (share) => `${100 * share}%`;
  Object.assign(node.style, { left: percent(x), bottom: percent(y) }, width ? { width: percent(width), height: percent(height) } : {});
}

// `kind` is one of PROMPTS, or null to give up.
export function aim(target, kind) {
  wanted = kind && { target, kind };
  start = null;
  layer.hidden = byId("prompt").hidden = !kind;
  outline.hidden = true;
  outline.className = `shape ${kind}`;
  byId("prompt-text").textContent = kind ? `${PROMPTS[kind]} on the picture` : "";
}

const isShape = () => ["rect", "ellipse"].includes(wanted.kind);

layer.onpointerdown = (event) => {
  layer.setPointerCapture(event.pointerId);
  start = placeOf(event);
};
layer.onpointermove = (event) => {
  if (!start || !isShape()) return;
  outline.hidden = false;
  lay(outline, boxBetween(start, placeOf(event)));
};
layer.onpointerup = (event) => {
  if (!start) return;
  const { target, kind } = wanted, box = boxBetween(start, placeOf(event));
  if (isShape() && Math.min(box[2], box[3]) < LEAST_SIDE) return aim(target, kind);
  if (isShape()) ask("draw", target, kind, box);
  else ask("tap", target, placeOf(event));
  aim(null, null);
};
byId("prompt-cancel").onclick = () => aim(null, null);
