// A control for each kind of parameter. Each is `{ node, show(value) }`, and calls `set(value, isDragged)`.
import { clamp, element, spaced } from "./dom.js";

const STEPS = 1000;
const short = (value) => String(Number.isInteger(value) ? value : Number(value.toPrecision(3)));

function slider({ span: [low, high], log, kind }, label, set, part = "") {
  const isLog = log && low > 0;
  const isWhole = kind === "int" && !isLog;
  const input = element("input", { type: "range", min: isWhole ? low : 0, max: isWhole ? high : STEPS, "aria-label": label });
  input.step = isWhole ? 1 : 5;
  const number = element("input", { className: "number", "aria-label": `${label} as a number`, placeholder: "auto", inputMode: low < 0 ? "text" : "decimal" });
  const showNumber = typedInto(number, (text) => {
    const value = Number(text.replace(",", "."));
    if (text.trim() && Number.isFinite(value)) set(value, false);
  });
  const say = (value) => {
    input.setAttribute("aria-valuetext", value === null ? "auto" : short(value));
    showNumber(value === null ? "" : short(value));
  };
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
  return { node: element("div", { className: "slider" }, ...(part ? [element("span", {}, part)] : []), input, number), show };
}

function sliders(control, label, set) {
  let current;
  const names = control.size === 2 ? ["x", "y"] : ["red", "green", "blue", "alpha"];
  const parts = Array.from({ length: control.size }, (_, n) =>
    slider(control, `${label} ${names[n]}`, (value, isDragged) => set((current = current.with(n, value)), isDragged), names[n]),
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
    set((current = [...rgb, ...current.slice(3).map((alpha) => alpha || 1)]), isDragged); // or the choice would not show
  };
  input.oninput = () => picked(true);
  input.onchange = () => picked(false);
  const alpha = slider({ span: [0, 1] }, `${label} alpha`, (value, isDragged) => set((current = current.with(3, value)), isDragged), "alpha");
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

// What the user is typing stays, whatever the run says meanwhile.
function typedInto(node, set) {
  let shown = "";
  node.onchange = () => node.value === shown || set((shown = node.value));
  return (text) => node.value === shown && node.value !== text && (node.value = shown = text);
}

function field(control, label, set) {
  const node = element("input", { "aria-label": label, autocapitalize: "off", spellcheck: false });
  const show = typedInto(node, set);
  return { node, show: (value) => show(asText(value)) };
}

// Enter is the end of a text, and shift-Enter a new line. A phone's keyboard has no shift for it.
export function endsText(event) {
  const isEnd = event.key === "Enter" && !event.shiftKey && !event.isComposing;
  return isEnd && !(matchMedia("(pointer: coarse)").matches && event.target.dataset.hasLines);
}

function lines(control, label, set) {
  const node = element("textarea", { "aria-label": label, rows: 1 });
  const show = typedInto(node, set), fit = () => (node.rows = Math.min(node.value.split("\n").length, 6));
  node.dataset.hasLines = "yes";
  node.oninput = fit;
  node.onkeydown = (event) => {
    if (!endsText(event)) return;
    event.preventDefault();
    node.onchange();
  };
  return { node, show: (value) => (show(asText(value)), fit()) };
}

// What a parameter holds may be no value for its usual control: a signal, a picture, or one number for two.
function holdsOther(control, value) {
  if (control.kind === "choice") return !control.choices.includes(value);
  if (control.kind === "point" && typeof value === "number") return true;
  return typeof value === "string" && control.kind !== "text";
}

export function makerFor(control, value) {
  const ranged = { float: slider, int: slider, vector: sliders, point: sliders };
  const makers = { bool: checkbox, choice, color: colour, text: lines, ...(control.span && ranged) };
  return (holdsOther(control, value) ? field : makers[control.kind]) ?? field;
}
