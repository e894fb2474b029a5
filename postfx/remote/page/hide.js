// The Hide button. Whatever goes wrong between a tap and the run, the picture ends hidden.

import { byId, toast } from "./dom.js";
import { ask } from "./run.js";

const DOUBLE_TAP_MS = 800;
const RETRY_MS = 500;
const PATIENCE_MS = 2000;

let isHidden = false, isAsking = false, isJustTapped = false;

function showButton() {
  const button = byId("hide");
  button.textContent = isAsking ? "Hiding\u2026" : isHidden ? "Show" : "Hide";
  button.classList.toggle("on", isHidden);
  button.setAttribute("aria-disabled", isAsking || isJustTapped);
}

// A request of its own, since the page's socket may be dead and not know it yet.
function isTaken() {
  const body = JSON.stringify({ command: "hide", arguments: [true] });
  return fetch("command", { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) }).then(({ ok }) => ok, () => false);
}

async function hide() {
  isAsking = isJustTapped = true;
  showButton();
  while (!(await isTaken())) {
    toast("Not hidden yet: the run cannot be reached. This page keeps trying.", true);
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  isAsking = false;
  isHidden = true;
  showButton();
  setTimeout(() => {
    isJustTapped = false;
    showButton();
  }, DOUBLE_TAP_MS);
}

export function showHidden(state) {
  isHidden = state.hidden;
  showButton();
}

byId("hide").onclick = () => {
  if (isAsking || isJustTapped) return;
  if (isHidden) ask("hide", false);
  else hide();
};
