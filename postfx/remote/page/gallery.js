// Looks and effects on the user's own picture. A look takes the place of the last one; an effect joins the chain.
import { byId, element, spaced, toast } from "./dom.js";
import { ask } from "./run.js";

const LOOKS = "Looks";
const SETTLE_MS = 500;

const tiles = [];
const inView = new Set();
let version = 0, pictureVersion, settleTimer, isLoading = false, isBuilt = false;

const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) inView[isIntersecting ? "add" : "delete"](target);
  load();
});

// One at a time and only those in view, so that the stream keeps its connection.
async function load() {
  if (isLoading) return;
  isLoading = true;
  for (let tile; (tile = tiles.find((each) => inView.has(each.button) && each.version !== version)); ) {
    tile.version = version;
    tile.image.src = `thumbnails/${encodeURIComponent(tile.isOwn ? "none" : tile.name)}.jpg?${version}`;
    await tile.image.decode().catch(() => tile.image.removeAttribute("src"));
  }
  isLoading = false;
}

function renew() {
  version += 1;
  load();
}

function tileOf(entry) {
  const image = element("img", { alt: "" });
  const button = element("button", { className: "tile", title: entry.help.replaceAll("`", "") });
  button.append(element("div", {}, image), element("span", {}, spaced(entry.name)));
  button.onclick = async () => {
    if (entry.group === LOOKS) ask("look", entry.name);
    else if ((await ask("add", entry.name)) === null) toast(`Added ${spaced(entry.name)} to the chain`);
  };
  watcher.observe(button);
  tiles.push({ ...entry, button, image });
  return button;
}

async function build(ownLooks) {
  const entries = await (await fetch("catalog.json")).json();
  const own = ownLooks.filter((name) => !entries.some((entry) => entry.name === name && entry.group === LOOKS));
  const groups = new Map();
  for (const entry of [
    { name: "none", group: LOOKS, help: "No look." },
    ...own.map((name) => ({ name, group: LOOKS, help: "One of this run's looks.", isOwn: true })),
    ...entries,
  ]) {
    if (!groups.has(entry.group)) groups.set(entry.group, element("div", { className: "tiles" }));
    groups.get(entry.group).append(tileOf(entry));
  }
  for (const [name, grid] of groups) byId("groups").append(element("section", {}, element("h2", {}, name), grid));
  filter();
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  for (const { name, group, help, button } of tiles) {
    const text = `${name} ${spaced(name)} ${group} ${help}`.toLowerCase();
    button.hidden = !words.every((word) => text.includes(word));
  }
  for (const section of byId("groups").children) section.hidden = !section.querySelector(".tile:not([hidden])");
  byId("nothing").hidden = !tiles.length || tiles.some((tile) => !tile.button.hidden);
}

export function showGallery(state) {
  if (!isBuilt) {
    isBuilt = true;
    build(state.looks).catch(() => (isBuilt = false));
  }
  if (state.page.picture_version !== pictureVersion) {
    // They may show what has just been hidden.
    pictureVersion = state.page.picture_version;
    for (const tile of tiles) tile.image.removeAttribute("src");
    clearTimeout(settleTimer);
    settleTimer = setTimeout(renew, SETTLE_MS);
  }
  const inChain = new Set(state.passes.filter((each) => !each.in_look).map((each) => each.effect));
  for (const { name, group, button } of tiles) {
    button.classList.toggle("on", group === LOOKS ? name === state.look : inChain.has(name));
    if (group === LOOKS) button.setAttribute("aria-pressed", name === state.look);
  }
}

byId("search").oninput = filter;
byId("refresh").onclick = renew;
