// The tabs, and the shortcuts that index.html lists.
import { byId } from "./dom.js";
import { aim } from "./pointing.js";

const TYPED_INTO = "input:not([type=range], [type=checkbox]), textarea, select";
const tabs = [...document.querySelectorAll("[role=tab]")];

function showTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  byId("points").hidden = chosen !== byId("chain-tab");
}

function buttonFor(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) return { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
  return { h: "hide", r: "record", s: "snapshot", "?": "help" }[key];
}

document.onkeydown = (event) => {
  if (event.key === "Escape") return aim(null, null);
  if (event.target.matches(TYPED_INTO) || event.repeat || event.altKey) return;
  if (buttonFor(event)) {
    byId(buttonFor(event)).click();
  } else if (event.key === "/") {
    showTab(tabs[0]);
    byId("search").focus();
  } else if (tabs.includes(event.target) && ["ArrowLeft", "ArrowRight"].includes(event.key)) {
    const other = tabs.find((tab) => tab !== event.target);
    other.focus();
    showTab(other);
  } else {
    return;
  }
  event.preventDefault();
};
for (const tab of tabs) tab.onclick = () => showTab(tab);
byId("help").onclick = () => byId("shortcuts").open || byId("shortcuts").showModal();
showTab(tabs[0]);
