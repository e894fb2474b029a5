// The passes, each as a card. Cards and rows are kept from one state to the next, and so are the focus and a drag.
import { makerFor } from "./controls.js";
import { arrange, byId, element, kept, quietButton, spaced } from "./dom.js";
import { showHandles } from "./handles.js";
import { isSame, row } from "./row.js";
import { ask, askLatest, isSending } from "./run.js";

const opened = new Set(); // names of passes
const lookHeading = element("h2", {}, "The look");
let known, latest;

function rowsOf(name) {
  const node = element("div", { className: "rows" }), rows = kept(row), unfolded = new Set();
  let folded = [];
  const unfold = quietButton("", "", () => {
    const first = node.children.length - 1;
    for (const key of folded) unfolded.add(key);
    showChain(latest);
    node.children[first]?.querySelector("input, select")?.focus();
  });

  function update(pass, state) {
    const { controls, parameters } = pass;
    const names = Object.keys(controls).filter((key) => key !== "enabled" || !controls[key].is_mixing);
    for (const key of names) isSame(parameters[key], controls[key].default) || unfolded.add(key);
    folded = names.filter((key) => controls[key].is_mixing && !unfolded.has(key));
    const keyed = (key, make = makerFor(controls[key], parameters[key])) => [JSON.stringify([key, controls[key], make.name]), name, key, controls[key], make];
    const made = rows(names.filter((key) => !folded.includes(key)).map((key) => keyed(key)));
    for (const each of made) each.update(pass, state);
    unfold.textContent = `+ ${folded.join(", ")}`;
    unfold.setAttribute("aria-label", (unfold.title = `Show ${folded.join(", ")}`));
    arrange(node, [...made.map((each) => each.node), ...(folded.length ? [unfold] : [])]);
  }
  return { node, update };
}

function card(name) {
  const title = spaced(name), rows = rowsOf(name), enabled = `${name}.enabled`;
  let place;
  const heading = quietButton(title, title, () => {
    opened.delete(name) || opened.add(name);
    showChain(latest);
  });
  heading.classList.add("name");
  const isOn = element("input", { type: "checkbox", "aria-label": `${title} is on` });
  isOn.onchange = () => askLatest(enabled, "set", enabled, isOn.checked);
  const up = quietButton("\u2191", `Move ${title} up`, () => ask("move", name, place - 1));
  const down = quietButton("\u2193", `Move ${title} down`, () => ask("move", name, place + 1));
  const remove = quietButton("\u00D7", `Remove ${title}`, async () => (await ask("remove", name)) === null && byId("chain-tab").focus());
  const header = element("header", {}, isOn, heading, up, down, remove);
  const node = element("section", { className: "pass" });

  function update(pass, state) {
    place = pass.place;
    isOn.hidden = !pass.controls.enabled?.is_mixing;
    if (!isSending(enabled)) isOn.checked = isOn.hidden || pass.parameters.enabled;
    up.hidden = down.hidden = remove.hidden = !place;
    for (const [button, isAtEnd] of [[up, place === 1], [down, place === pass.siblings]]) {
      if (isAtEnd && document.activeElement === button) heading.focus();
      button.disabled = isAtEnd;
    }
    heading.setAttribute("aria-expanded", opened.has(name));
    node.style.setProperty("--depth", pass.depth);
    node.classList.toggle("off", !isOn.checked);
    if (opened.has(name)) rows.update(pass, state);
    arrange(node, opened.has(name) ? [header, rows.node] : [header]);
  }
  return { node, update };
}

const cards = kept(card);

export function showChain(state) {
  latest = state;
  const { passes } = state, own = passes.filter((pass) => !pass.in_look && !pass.depth);
  for (const pass of known ? own.filter((each) => !known.has(each.name)) : own.slice(0, 1)) opened.add(pass.name);
  known = new Set(passes.map((pass) => pass.name));

  const made = cards(passes.map((pass) => [pass.name, pass.name])), nodes = made.map((each) => each.node);
  made.forEach((each, n) => each.update(passes[n], state));
  const firstOfLook = passes.findIndex((pass) => pass.in_look);
  if (firstOfLook >= 0) nodes.splice(firstOfLook, 0, lookHeading);
  arrange(byId("passes"), nodes);

  byId("empty").hidden = passes.length > 0;
  byId("clear").disabled = !passes.length;
  byId("count").textContent = passes.filter((pass) => !pass.depth).length || "";
  showHandles(state, (name) => opened.has(name));
}

byId("clear").onclick = () => ask("clear");
