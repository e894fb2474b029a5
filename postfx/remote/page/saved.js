// Record and Snapshot, and a link to each file that the run has saved.
import { arrange, byId, clock, element, kept } from "./dom.js";
import { ask } from "./run.js";

const links = kept((name, number) => element("a", { href: `saved/${number}`, download: name }, name));
let isRecording = false;

export function showSaved(state) {
  isRecording = state.recording;
  byId("record").textContent = isRecording ? `Stop ${clock(state.recorded).slice(0, -2)}` : "Record";
  byId("record").setAttribute("aria-label", isRecording ? "Stop" : "Record");
  byId("record").classList.toggle("on", isRecording);
  arrange(byId("saved"), links(state.page.saved.map((name, number) => [number, name, number])).reverse());
}

byId("record").onclick = () => ask("record", !isRecording);
byId("snapshot").onclick = () => ask("snapshot");
