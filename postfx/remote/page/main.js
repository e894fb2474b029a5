// The picture, the buttons around it, and the keys.
import { showChain } from "./chain.js";
import { byId, element, toast } from "./dom.js";
import { showGallery } from "./gallery.js";
import { showHidden } from "./hide.js";
import { ask, askLatest, connect, isSending } from "./run.js";

const MOST_FILE_BYTES = 1 << 20;
let state, isGone = true, isScrubbing = false, streams = 0;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;

function showSwitch(id, isOn, whenOff, whenOn) {
  byId(id).textContent = isOn ? whenOn : whenOff;
  byId(id).classList.toggle("on", isOn);
}

function changed(next) {
  if (next.page.message && next.page.message !== state?.page.message && !next.page.message.startsWith("Look: ")) toast(next.page.message);
  state = next;
  const [width, height] = state.size;
  if (height) byId("screen").style.setProperty("--aspect", width / height);
  const facts = height ? [`${width}\u00D7${height}`, `${Math.round(state.rate)} fps`] : ["waiting for a frame"];
  byId("facts").textContent = [state.source, ...facts].join(" \u00B7 ");
  showHidden(state);
  showSwitch("record", state.recording, "Record", "Stop");
  showSwitch("pause", state.paused, "Pause", "Play");
  byId("undo").disabled = !state.page.can_undo;
  byId("redo").disabled = !state.page.can_redo;
  byId("fault").hidden = !(byId("fault").textContent = state.error);
  byId("transport").hidden = !state.duration;
  if (state.duration) {
    byId("scrub").max = state.duration;
    if (!isScrubbing && !isSending("seek")) byId("scrub").value = state.position;
    byId("time").textContent = `${clock(state.position ?? 0)} / ${clock(state.duration)}`;
  }
  showGallery(state);
  showChain(state);
}

// A tab that nobody sees asks for no frames, and leaves the browser's few connections to the others.
function showStream() {
  byId("picture").src = isGone || document.hidden ? "data:," : `stream.mjpg?${streams++}`;
}

function lost(reason) {
  byId("gone").textContent = reason;
  if (isGone === Boolean(reason) && byId("gone").hidden !== isGone) return;
  isGone = Boolean(reason);
  byId("gone").hidden = !isGone;
  document.body.classList.toggle("gone", isGone);
  showStream();
}

const tabs = [...document.querySelectorAll("[role=tab]")];

function showTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  byId("points").hidden = chosen !== byId("chain-tab");
}

async function download() {
  const text = await ask("download");
  if (!text) return;
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  element("a", { href, download: "look.toml" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}

async function upload() {
  const [file] = byId("file").files;
  if (file.size > MOST_FILE_BYTES) toast(`${file.name} is larger than the limit for a chain file, 1 MiB.`, true);
  else if ((await ask("upload", await file.text())) === null) toast(`Loaded ${file.name}`);
  byId("file").value = "";
}

async function copyCommand() {
  const answer = await ask("render_command");
  if (!answer) return;
  byId("command-text").value = answer.command;
  byId("command").showModal();
  byId("command-text").select();
  // A page that is not encrypted has no navigator.clipboard, unless it is on this machine.
  const isCopied = await (navigator.clipboard?.writeText(answer.command).then(() => true, () => false) ?? document.execCommand("copy"));
  const needs = answer.needs_file ? " It needs look.toml, which Download chain gives." : "";
  byId("command-note").textContent = (isCopied ? "Copied." : "Copy it from here.") + needs;
}

function pressed(event) {
  if (event.target.matches("input:not([type=range], [type=checkbox]), textarea, select") || event.repeat || event.altKey) return;
  const key = event.key.toLowerCase(), isShortcut = event.ctrlKey || event.metaKey;
  const id = isShortcut ? { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key] : { h: "hide", r: "record", s: "snapshot" }[key];
  if (id) byId(id).click();
  else if (key === "/") showTab(tabs[0]), byId("search").focus();
  else if (tabs.includes(event.target) && ["arrowleft", "arrowright"].includes(key)) {
    const other = tabs.find((tab) => tab !== event.target);
    other.focus();
    showTab(other);
  } else return;
  event.preventDefault();
}

const clicks = {
  record: () => ask("record", !state.recording),
  snapshot: () => ask("snapshot"),
  pause: () => ask("pause", !state.paused),
  undo: () => ask("undo"),
  redo: () => ask("redo"),
  upload: () => byId("file").click(),
  download,
  copy: copyCommand,
};
for (const [id, onclick] of Object.entries(clicks)) byId(id).onclick = onclick;
for (const tab of tabs) tab.onclick = () => showTab(tab);
for (const button of document.querySelectorAll("dialog .close")) button.onclick = () => button.closest("dialog").close();
byId("file").onchange = upload;
byId("scrub").oninput = () => askLatest("seek", "seek", Number(byId("scrub").value));
byId("scrub").onpointerdown = () => (isScrubbing = true);
byId("scrub").onpointerup = byId("scrub").onpointercancel = () => (isScrubbing = false);
byId("picture").onerror = () => isGone || document.hidden || setTimeout(showStream, 1000);
document.onkeydown = pressed;
document.onvisibilitychange = showStream;
showTab(tabs[0]);
connect(changed, lost);
