// One parameter: its name, its control, and the ways to fill it from a file or from the picture.
import { element, quietButton, spaced } from "./dom.js";
import { follow } from "./handles.js";
import { openMore } from "./more.js";
import { pickFile } from "./picker.js";
import { aim } from "./pointing.js";
import { ask, askLatest, isSending } from "./run.js";

const TAPS = { face: "Tap a face", colour: "Tap a colour", point: "Tap a place" };

export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);

function tool(text, label, onclick) {
  return element("button", { "aria-label": `${text} for ${label}`, onclick }, text);
}

function tools(target, control, label) {
  const made = [];
  const setFile = async () => {
    const name = await pickFile(target);
    if (name) ask("set", target, name);
  };
  if (control.taps) made.push(tool(TAPS[control.taps], label, () => aim(target, control.taps)));
  if (control.takes_shapes) {
    made.push(tool("Rectangle", label, () => aim(target, "rect")), tool("Ellipse", label, () => aim(target, "ellipse")));
  }
  if (control.takes_files) made.push(tool("Choose a file", label, setFile));
  return made;
}

// `make` is one of the controls.
export function row(passName, name, control, make) {
  const target = `${passName}.${name}`, label = spaced(`${passName} ${name}`);
  let value, handle;
  const { node, show } = make(control, label, (chosen, isDragged = false) => askLatest(target, "set", target, chosen, isDragged));
  const more = quietButton("\u22EF", `More for ${label}`, () => openMore(target, control, value));
  const made = element("div", { className: "row" }, element("span", { title: control.help }, spaced(name)), node, more);

  let isAsking = false;
  const tick = element("input", { type: "checkbox", "aria-label": `${label} follows` });
  const follows = element("label", {}, tick, "follow");
  tick.onchange = async () => {
    isAsking = true;
    await follow(target, handle, tick.checked);
    isAsking = false;
  };
  const buttons = tools(target, control, label);
  if (buttons.length) made.append(element("div", { className: "tools" }, ...buttons, follows));

  function update(pass, state) {
    value = pass.parameters[name];
    handle = state.page.handles[target];
    follows.hidden = !handle || handle.shape === "point";
    if (!isAsking) tick.checked = handle?.shape === "track";
    if (!isSending(target)) show(value);
    made.classList.toggle("changed", !isSame(value, control.default));
  }
  return { node: made, update };
}
