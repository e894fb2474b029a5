// The passes, each with its controls. They are built anew only when their shape changes, so the focus and a drag stay.
import { asText, controlFor, isSignal, point } from "./controls.js";
import { byId, element, spaced } from "./dom.js";
import { ask, askLatest, isSending } from "./run.js";

const opened = new Set(); // names of passes
const unfolded = new Set(); // PASS.PARAMETER
let known, shape, latest, updates = [], isLearning = false;

const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const setter = (target) => (value, isDragged = false) => askLatest(target, "set", target, value, isDragged);

// `key` lets the focus find the same button after the list is built again.
function quietButton(text, label, key, onclick, disabled = false) {
  const button = element("button", { className: "quiet", title: label, "aria-label": label, onclick, disabled }, text);
  button.dataset.key = key;
  return button;
}

function follow(name, parameter, show) {
  updates.push((byName) => isSending(`${name}.${parameter}`) || show(byName.get(name).parameters[parameter]));
}

function row(pass, parameter) {
  const target = `${pass.name}.${parameter}`, control = pass.controls[parameter];
  const label = spaced(`${pass.name} ${parameter}`);
  const { node, show } = controlFor(control, pass.parameters[parameter], label, setter(target));
  const more = quietButton("\u22EF", `More for ${label}`, target, () => openSignals(pass.name, parameter));
  const made = element("div", { className: "row" }, element("span", { title: control.help }, spaced(parameter)), node, more);
  follow(pass.name, parameter, (value) => {
    show(value);
    made.classList.toggle("changed", !isSame(value, control.default));
  });
  if (control.kind === "point" && !isSignal(control, pass.parameters[parameter])) {
    const handle = point(label, setter(target));
    byId("points").append(handle.node);
    follow(pass.name, parameter, handle.show);
  }
  return made;
}

function rows(pass) {
  const names = Object.keys(pass.controls).filter((name) => name !== "enabled" || !pass.controls[name].is_mixing);
  const folded = names.filter((name) => pass.controls[name].is_mixing && !unfolded.has(`${pass.name}.${name}`));
  const made = element("div", { className: "rows" }, ...names.filter((name) => !folded.includes(name)).map((name) => row(pass, name)));
  const unfold = () => {
    for (const name of folded) unfolded.add(`${pass.name}.${name}`);
    showChain(latest);
  };
  if (folded.length) made.append(quietButton(`+ ${folded.join(", ")}`, `Show ${folded.join(", ")}`, `${pass.name}.${folded[0]}`, unfold));
  return made;
}

function card(pass) {
  const { name, place } = pass, title = spaced(name);
  const toggle = () => {
    opened.delete(name) || opened.add(name);
    showChain(latest);
  };
  const heading = quietButton(title, title, name, toggle);
  heading.classList.add("name");
  heading.setAttribute("aria-expanded", opened.has(name));
  const header = element("header", {}, heading);
  const made = element("section", { className: "pass" }, header, ...(opened.has(name) ? [rows(pass)] : []));
  made.style.setProperty("--depth", pass.depth);
  if (pass.controls.enabled?.is_mixing) {
    const { node, show } = controlFor(pass.controls.enabled, true, `${title} is on`, setter(`${name}.enabled`));
    header.prepend(node);
    follow(name, "enabled", (isOn) => made.classList.toggle("off", !show(isOn)));
  }
  if (place) {
    header.append(
      quietButton("\u2191", `Move ${title} up`, `${name} up`, () => ask("move", name, place - 1), place === 1),
      quietButton("\u2193", `Move ${title} down`, `${name} down`, () => ask("move", name, place + 1), place === pass.siblings),
      quietButton("\u00D7", `Remove ${title}`, `${name} remove`, () => ask("remove", name)),
    );
  }
  return made;
}

function build(passes) {
  const focused = document.activeElement.dataset.key;
  byId("points").replaceChildren();
  updates = [];
  const firstOfLook = passes.find((pass) => pass.in_look);
  const cards = passes.flatMap((pass) => [...(pass === firstOfLook ? [element("h2", {}, "The look")] : []), card(pass)]);
  byId("passes").replaceChildren(...cards);
  if (focused) {
    const buttons = [...byId("passes").querySelectorAll("button:enabled")];
    const withKey = (key) => buttons.find((each) => each.dataset.key === key);
    (withKey(focused) ?? withKey(focused.split(" ")[0]) ?? byId("chain-tab")).focus();
  }
}

export function showChain(state) {
  latest = state;
  const { passes } = state, own = passes.filter((pass) => !pass.in_look && !pass.depth);
  for (const pass of known ? own.filter((each) => !known.has(each.name)) : own.slice(0, 1)) opened.add(pass.name);
  known = new Set(passes.map((pass) => pass.name));
  for (const { name, parameters, controls } of passes) {
    for (const key in parameters) isSame(parameters[key], controls[key].default) || !controls[key].is_mixing || unfolded.add(`${name}.${key}`);
  }
  const signals = (pass) => Object.keys(pass.controls).map((key) => isSignal(pass.controls[key], pass.parameters[key]));
  const now = JSON.stringify([passes.map((pass) => [{ ...pass, parameters: null }, signals(pass)]), [...opened], [...unfolded]]);
  if (now !== shape) build(passes);
  shape = now;
  const byName = new Map(passes.map((pass) => [pass.name, pass]));
  for (const update of updates) update(byName);
  byId("empty").hidden = passes.length > 0;
  byId("count").textContent = passes.filter((pass) => !pass.depth).length || "";
  if (isLearning && !state.page.learning) byId("signals").close();
  isLearning = Boolean(state.page.learning) && byId("signals").open;
  byId("learn").textContent = isLearning ? "Turn a knob \u2026" : "Learn a knob";
}

async function openSignals(name, parameter) {
  const dialog = byId("signals"), typed = byId("typed"), target = `${name}.${parameter}`;
  const pass = latest.passes.find((each) => each.name === name), control = pass.controls[parameter];
  const choose = async (...request) => (await ask(...request)) === null && dialog.close();
  byId("signals-title").textContent = target;
  byId("signals-help").textContent = control.help.replaceAll("`", "");
  typed.value = asText(pass.parameters[parameter]);
  typed.onkeydown = (event) => event.key === "Enter" && (event.preventDefault(), choose("set", target, typed.value));
  byId("reset").onclick = () => choose("reset", target);
  byId("learn").hidden = !latest.page.has_knobs || !control.takes_signals || control.kind === "texture";
  byId("learn").onclick = () => ask("learn", target);
  dialog.onclose = () => latest.page.learning && ask("learn", null);
  byId("offers").replaceChildren();
  dialog.showModal();
  const offers = control.takes_signals ? await ask("offers", target) : [];
  const button = (text) => element("button", { title: text, onclick: () => choose("set", target, text) }, text.split(":")[0]);
  byId("offers").replaceChildren(...(offers ?? []).map(button));
}
