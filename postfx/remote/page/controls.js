// A control for each kind of parameter. Each is `{ node, show(value) }`, and calls `set(value, isDragged)`.
import { element, spaced } from "./dom.js";

const STEPS = 1000;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const short = (value) => String(Number(value.toPrecision(3)));

function slider({ span: [low, high], log, kind }, label, set) {
  const isLog = log && low > 0;
  const isWhole = kind === "int" && !isLog;
  const input = element("input", { type: "range", min: isWhole ? low : 0, max: isWhole ? high : STEPS, "aria-label": label });
  input.step = isWhole ? 1 : 5;
  const output = element("output");
  const say = (value) => input.setAttribute("aria-valuetext", (output.value = value === null ? "auto" : short(value)));
  const moved = (isDragged) => {
    const share = input.value / STEPS;
    const exact = isWhole ? Number(input.value) : isLog ? low * (high / low) ** share : low + (high - low) * share;
    const value = clamp(kind === "int" ? Math.round(exact) : Number(exact.toPrecision(4)), low, high);
    say(value);
    set(value, isDragged);
  };
  input.oninput = () => moved(true);
  input.onchange = () => moved(false);
  const show = (value) => {
    const held = clamp(value ?? low, low, high);
    input.value = isWhole ? held : STEPS * (isLog ? Math.log(held / low) / Math.log(high / low) : (held - low) / (high - low));
    say(value);
  };
  return { node: element("div", { className: "slider" }, input, output), show };
}

function sliders(control, label, set) {
  let current;
  const names = control.size === 2 ? ["x", "y"] : ["red", "green", "blue", "alpha"];
  const parts = Array.from({ length: control.size }, (_, n) =>
    slider(control, `${label} ${names[n]}`, (value, isDragged) => set((current = current.with(n, value)), isDragged)),
  );
  const show = (value) => {
    current = value ?? parts.map(() => (control.span[0] + control.span[1]) / 2);
    parts.forEach((part, n) => part.show(value && value[n]));
  };
  return { node: element("div", {}, ...parts.map((part) => part.node)), show };
}

function colour(control, label, set) {
  let current;
  const input = element("input", { type: "color", "aria-label": label });
  const picked = (isDragged) => {
    const rgb = input.value.match(/\w\w/g).map((hex) => Number((parseInt(hex, 16) / 255).toFixed(4)));
    set((current = [...rgb, ...current.slice(3)]), isDragged);
  };
  input.oninput = () => picked(true);
  input.onchange = () => picked(false);
  const alpha = slider({ span: [0, 1] }, `${label} alpha`, (value, isDragged) => set((current = current.with(3, value)), isDragged));
  const show = (value) => {
    current = value ?? Array(control.size).fill(1);
    const bytes = current.slice(0, 3).map((part) => Math.round(255 * clamp(part, 0, 1)));
    input.value = `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    alpha.show(current[3] ?? 1);
  };
  return { node: element("div", { className: "colour" }, input, ...(control.size === 4 ? [alpha.node] : [])), show };
}

function checkbox(control, label, set) {
  const node = element("input", { type: "checkbox", "aria-label": label, onchange: () => set(node.checked) });
  return { node, show: (value) => (node.checked = value) };
}

function choice(control, label, set) {
  const options = control.choices.map((value) => element("option", { value }, spaced(value)));
  const node = element("select", { "aria-label": label, onchange: () => set(node.value) }, ...options);
  return { node, show: (value) => (node.value = value) };
}

export const asText = (value) => (Array.isArray(value) ? value.map(short).join(",") : String(value ?? ""));

function field(control, label, set) {
  let shown = "";
  const node = element("input", { "aria-label": label, autocapitalize: "off", spellcheck: false });
  node.onchange = () => set((shown = node.value));
  // What the user is typing stays.
  return { node, show: (value) => node.value === shown && (node.value = shown = asText(value)) };
}

export const isSignal = (control, value) => typeof value === "string" && control.takes_signals && control.kind !== "texture";

export function controlFor(control, value, label, set) {
  const ranged = { float: slider, int: slider, vector: sliders, point: sliders };
  const isPicture = typeof value === "string" && (control.kind === "vector" || (control.kind === "choice" && !control.choices.includes(value)));
  const make = isSignal(control, value) || isPicture ? field : { bool: checkbox, choice, color: colour, ...(control.span && ranged) }[control.kind];
  return (make ?? field)(control, label, set);
}

// A handle on the picture, for a place in uv.
export function point(label, set) {
  let current;
  const node = element("button", { className: "point", title: label, "aria-label": `${label}: drag it, or use the arrow keys` });
  const show = (value) => {
    current = value ?? [0.5, 0.5];
    node.style.left = `${100 * clamp(current[0], 0, 1)}%`;
    node.style.bottom = `${100 * clamp(current[1], 0, 1)}%`;
  };
  const moveTo = (place, isDragged) => {
    show(place.map((part) => Number(clamp(part, 0, 1).toFixed(3))));
    set(current, isDragged);
  };
  node.onpointerdown = (event) => node.setPointerCapture(event.pointerId);
  node.onpointermove = node.onpointerup = (event) => {
    const box = node.parentNode.getBoundingClientRect();
    const place = [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    if (node.hasPointerCapture(event.pointerId)) moveTo(place, event.type === "pointermove");
  };
  node.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(current.map((part, n) => part + 0.01 * step[n]), false);
  };
  return { node, show };
}
