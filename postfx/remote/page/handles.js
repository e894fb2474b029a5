// A handle on the picture for each point and shape of the passes that are open.
import { arrange, byId, clamp, element, kept, spaced } from "./dom.js";
import { boxBetween, lay, placeOf } from "./pointing.js";
import { ask, askLatest, isSending } from "./run.js";

const STEPS = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, 0.01], ArrowDown: [0, -0.01] };

function handle(target, shape) {
  const label = spaced(target.replace(".", " ")), className = shape === "point" ? "point" : `shape ${shape}`;
  const node = element("button", { className, title: label, "aria-label": `${label}: drag it, or use the arrow keys` });
  const grip = element("span", { className: "grip" });
  if (shape !== "point") node.append(grip);
  let box, drag = null;

  const show = (shown) => {
    box = shown;
    lay(node, [clamp(box[0], 0, 1), clamp(box[1], 0, 1), box[2], box[3]]);
  };
  const moveTo = (centre, isDragged) => {
    show([...centre.map((side) => clamp(side, 0, 1)), box[2], box[3]]);
    // A track begins afresh wherever it is put, so it is told only of the end.
    if (!isDragged || shape !== "track") askLatest(target, "drag", target, box.slice(0, 2), isDragged);
  };
  const moving = (from) => {
    const [x, y] = box;
    return ([toX, toY], isDragged) => moveTo([x + toX - from[0], y + toY - from[1]], isDragged);
  };
  const resizing = () => {
    const topLeft = [box[0] - box[2] / 2, box[1] + box[3] / 2];
    return (place, isDragged) => {
      show(boxBetween(topLeft, place));
      if (!isDragged) askLatest(target, "draw", target, shape, box);
    };
  };

  node.onpointerdown = (event) => {
    node.setPointerCapture(event.pointerId);
    drag = event.target === grip ? resizing() : moving(placeOf(event));
  };
  node.onpointermove = (event) => drag?.(placeOf(event), true);
  node.onpointerup = (event) => {
    drag?.(placeOf(event), false);
    drag = null;
  };
  node.onpointercancel = () => (drag = null);
  node.onkeydown = (event) => {
    const step = STEPS[event.key], across = byId("frame").classList.contains("mirrored") ? -1 : 1;
    if (!step) return;
    event.preventDefault();
    moveTo([box[0] + across * step[0], box[1] + step[1]], false);
  };
  return { node, show: (shown) => drag || isSending(target) || show(shown) };
}

const handles = kept(handle);

export function showHandles(state, isOpen) {
  const wanted = Object.entries(state.page.handles).filter(([target]) => isOpen(target.split(".")[0]));
  const made = handles(wanted.map(([target, { shape }]) => [`${target} ${shape}`, target, shape]));
  made.forEach((each, n) => each.show(wanted[n][1].box));
  arrange(byId("points"), made.map((each) => each.node));
}

// The shape that a mask has, as it is now, is tracked from here on; or stays where it has got to.
export const follow = (target, { box }, isOn) => ask("draw", target, isOn ? "track" : "rect", box);
