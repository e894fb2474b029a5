// The live picture. A tab that nobody sees asks for no frames.
import { byId } from "./dom.js";
import { socketTo } from "./run.js";

const RETRY_MS = 1000;
const canvas = byId("picture");
let socket = null, isWanted = false;

function open() {
  const own = (socket = socketTo("frames"));
  let shown = Promise.resolve();
  own.onmessage = ({ data }) => {
    const decoded = createImageBitmap(data);
    shown = shown.then(() => decoded).then((frame) => own === socket && draw(frame)).catch(() => {});
    shown.then(() => own.readyState === WebSocket.OPEN && own.send(""));
  };
  own.onclose = () => {
    if (own !== socket) return;
    socket = null;
    setTimeout(keepUp, RETRY_MS);
  };
}

function draw(frame) {
  if (canvas.width !== frame.width || canvas.height !== frame.height) [canvas.width, canvas.height] = [frame.width, frame.height];
  canvas.getContext("2d").drawImage(frame, 0, 0);
  frame.close();
}

function keepUp() {
  if (isWanted && !document.hidden) return socket || open();
  socket?.close();
  socket = null;
  canvas.getContext("2d").clearRect(0, 0, canvas.width, canvas.height);
}

export function wantPicture(wanted) {
  if (wanted === isWanted) return;
  isWanted = wanted;
  keepUp();
}

document.addEventListener("visibilitychange", keepUp);
