// Looks and effects on the user's own picture. A look takes the place of the last one; an effect joins the chain.
import { arrange, byId, element, spaced, toast } from "./dom.js";
import { pickFile } from "./picker.js";
import { ask } from "./run.js";
import { refresh, showThumbnails, watch } from "./thumbnails.js";

const LOOKS = "Looks";
const search = byId("search");
const tiles = new Map(), groups = new Map(); // by name
let isBuilt = false, searching = Promise.resolve();

async function apply({ name, group, settings, needed_file: needed }) {
  if (group === LOOKS) return ask("look", name);
  const file = needed && (await pickFile(`A file for ${spaced(name)}`));
  if (needed && !file) return;
  if ((await ask("add", name, needed ? { [needed]: file } : settings)) === null) toast(`Added ${spaced(name)} to the chain`);
}

function addTile(entry) {
  if (tiles.has(entry.name)) return;
  const canvas = element("canvas");
  const button = element("button", { className: "tile", title: entry.help.replaceAll("`", ""), onclick: () => apply(entry) });
  button.append(element("div", {}, canvas), element("span", {}, spaced(entry.name)));
  watch(canvas, entry.name);
  tiles.set(entry.name, { ...entry, button });
  if (!groups.has(entry.group)) groups.set(entry.group, element("div", { className: "tiles" }));
}

async function build(ownLooks) {
  const entries = await (await fetch("catalog.json")).json();
  const own = ownLooks.filter((name) => !entries.some((entry) => entry.name === name && entry.group === LOOKS));
  addTile({ name: "none", group: LOOKS, help: "No look." });
  for (const name of own) addTile({ name, group: LOOKS, help: "One of this run's looks." });
  entries.forEach(addTile);
  for (const [name, grid] of groups) byId("groups").append(element("section", {}, element("h2", {}, name), grid));
  searching = filter();
}

// What matches is shown in one list, the best first.
async function filter() {
  const query = search.value.trim();
  const found = query ? await fetch(`search.json?${new URLSearchParams({ for: query })}`).then((answer) => answer.json(), () => []) : [];
  if (query !== search.value.trim()) return;
  const buttons = found.map((name) => tiles.get(name)?.button).filter(Boolean);
  arrange(byId("found"), buttons);
  for (const [name, grid] of query ? [] : groups) {
    arrange(grid, [...tiles.values()].filter((tile) => tile.group === name).map((tile) => tile.button));
  }
  byId("groups").hidden = Boolean(query);
  byId("nothing").hidden = !query || !tiles.size || buttons.length > 0;
}

export function showGallery(state) {
  if (!isBuilt) {
    isBuilt = true;
    build(state.looks).catch(() => (isBuilt = false));
  }
  showThumbnails(state);
  const inChain = new Set(state.passes.filter((each) => !each.in_look).map((each) => each.effect));
  for (const { name, group, button } of tiles.values()) {
    button.classList.toggle("on", group === LOOKS ? name === state.look : inChain.has(name));
    if (group === LOOKS) button.setAttribute("aria-pressed", name === state.look);
  }
}

search.oninput = () => (searching = filter());
search.onkeydown = async (event) => {
  if (event.key === "Escape") {
    search.value = "";
    search.blur();
    searching = filter();
  } else if (event.key === "Enter") {
    await searching;
    byId("found").firstChild?.click();
  }
};
byId("refresh").onclick = refresh;
