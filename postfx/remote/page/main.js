// Hands each state of the run to the parts of the page.
import { showChain } from "./chain.js";
import { byId, toast } from "./dom.js";
import "./exchange.js";
import { showGallery } from "./gallery.js";
import { showHidden } from "./hide.js";
import "./keys.js";
import { showLearning } from "./more.js";
import { noteUploads } from "./picker.js";
import { wantPicture } from "./picture.js";
import { ask, connect } from "./run.js";
import { showSaved } from "./saved.js";
import { showTransport } from "./transport.js";

let lastMessage;

function showFacts(state) {
  const [width, height] = state.size, { message } = state.page;
  if (message && message !== lastMessage && !message.startsWith("Look: ")) toast(message);
  lastMessage = message;
  if (height) byId("screen").style.setProperty("--aspect", width / height);
  byId("frame").classList.toggle("mirrored", state.page.is_mirrored && !state.hidden);
  const facts = height ? [`${width}\u00D7${height}`, `${Math.round(state.rate)} fps`] : ["waiting for a frame"];
  byId("facts").textContent = [state.source, ...facts].join(" \u00B7 ");
  byId("undo").disabled = !state.page.can_undo;
  byId("redo").disabled = !state.page.can_redo;
  byId("fault").hidden = !(byId("fault").textContent = state.error);
}

function changed(state) {
  for (const show of [showFacts, showHidden, showSaved, showTransport, noteUploads, showLearning, showGallery, showChain]) show(state);
}

function lost(reason) {
  byId("gone").textContent = reason;
  byId("gone").hidden = !reason;
  document.body.classList.toggle("gone", Boolean(reason));
  wantPicture(!reason);
}

byId("undo").onclick = () => ask("undo");
byId("redo").onclick = () => ask("redo");
for (const button of document.querySelectorAll("dialog .close")) button.onclick = () => button.closest("dialog").close();
connect(changed, lost, (isPreparing) => (byId("preparing").hidden = !isPreparing));
