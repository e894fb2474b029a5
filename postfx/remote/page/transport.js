// Pause and the scrubber, for a source that is a video.
import { byId, clock } from "./dom.js";
import { ask, askLatest, isSending } from "./run.js";

const ARRIVAL_MS = 1000;
const scrub = byId("scrub");
let state, isScrubbing = false, stepped = { position: 0, until: 0 };

export function showTransport(next) {
  state = next;
  byId("pause").textContent = state.paused ? "Play" : "Pause";
  byId("transport").hidden = !state.duration;
  if (!state.duration) return;
  scrub.max = state.duration;
  if (!isScrubbing && !isSending("seek")) scrub.value = state.position;
  byId("time").textContent = `${clock(state.position ?? 0)} / ${clock(state.duration)}`;
}

// The next key may come before the frame does, so it counts from the one that was asked for.
function step(frames) {
  const from = performance.now() < stepped.until ? stepped.position : state.position, each = state.page.frame_seconds;
  stepped = { position: Math.min(Math.max(from + frames * each, 0), state.duration - each), until: performance.now() + ARRIVAL_MS };
  if (!state.paused) ask("pause", true);
  askLatest("seek", "seek", stepped.position + each / 2);
}

byId("pause").onclick = () => ask("pause", !state.paused);
scrub.oninput = () => {
  stepped.until = 0;
  askLatest("seek", "seek", Number(scrub.value));
};
scrub.onpointerdown = () => (isScrubbing = true);
scrub.onpointerup = scrub.onpointercancel = () => (isScrubbing = false);
scrub.onkeydown = (event) => {
  const frames = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
  if (!frames) return;
  event.preventDefault();
  step(frames);
};
