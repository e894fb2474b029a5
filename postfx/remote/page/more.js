// What the dots beside a parameter open: a typed value, signals, a knob, and Reset.
import { asText, endsText } from "./controls.js";
import { byId, element } from "./dom.js";
import { ask } from "./run.js";

const dialog = byId("signals"), typed = byId("typed");
let page, isLearning = false;

export function showLearning(state) {
  page = state.page;
  if (isLearning && !page.learning) dialog.close();
  isLearning = Boolean(page.learning) && dialog.open;
  byId("learn").textContent = isLearning ? "Turn a knob \u2026" : "Learn a knob";
}

export async function openMore(target, control, value) {
  // The dialog opens whole: buttons that came later would move the others from under a finger or the focus.
  const offers = control.takes_signals ? await ask("offers", target) : [];
  if (!offers || dialog.open) return;
  const choose = async (...request) => (await ask(...request)) === null && dialog.close();
  byId("signals-title").textContent = target;
  byId("signals-help").textContent = control.help.replaceAll("`", "");
  typed.value = asText(value);
  typed.rows = typed.value.split("\n").length;
  typed.onkeydown = (event) => {
    if (!endsText(event)) return;
    event.preventDefault();
    choose("set", target, typed.value);
  };
  byId("reset").onclick = () => choose("reset", target);
  byId("learn").hidden = !page.has_knobs || !control.takes_signals || control.kind === "texture";
  byId("learn").onclick = () => ask("learn", target);
  const button = (text) => element("button", { title: text, onclick: () => choose("set", target, text) }, text.split(":")[0]);
  byId("offers").replaceChildren(...offers.map(button));
  dialog.showModal();
  typed.select();
}

dialog.onclose = () => page.learning && ask("learn", null);
