// The connection to the run: commands go out, and its state comes back.
import { toast } from "./dom.js";

const RETRY_MS = 1000;
const SILENCE_MS = 4000;
const GONE = "The run has gone. This page comes back when it does.";
const NOT_SENT = "That was not done: the run cannot be reached.";
const REPLACED = "A new run has begun, with a new key. Open the address that it printed, and this page will follow.";

let socket, silenceTimer, listener, state;
let lastId = 0;
const waiting = new Map();

export const socketTo = (route) => new WebSocket(new URL(route, location.href).href.replace("http", "ws"));

// `changed` gets the state. `lost` gets what to tell the user, or "" when the run is back.
export function connect(changed, lost, preparing) {
  listener = { changed, lost, preparing };
  // Pages of an earlier run on this port learn the new address from this one.
  const others = new BroadcastChannel("postfx");
  others.onmessage = ({ data }) => data !== location.pathname && /^\/\w+\/$/.test(data) && location.replace(data);
  others.postMessage(location.pathname);
  open();
}

function open() {
  socket = socketTo("socket");
  socket.onmessage = ({ data }) => receive(JSON.parse(data));
  socket.onclose = async () => {
    clearTimeout(silenceTimer);
    for (const settle of waiting.values()) settle({ error: "" });
    waiting.clear();
    const answer = await fetch("style.css", { method: "HEAD" }).catch(() => null);
    listener.lost(answer?.status === 403 ? REPLACED : GONE);
    setTimeout(open, RETRY_MS);
  };
}

function receive(message) {
  clearTimeout(silenceTimer);
  silenceTimer = setTimeout(() => listener.lost(GONE), SILENCE_MS);
  listener.lost("");
  listener.preparing(Boolean(message.is_preparing));
  if (message.is_preparing) return;
  state = { ...message.state, passes: message.state.passes ?? state.passes };
  waiting.get(message.id)?.(message);
  waiting.delete(message.id);
  listener.changed(state);
}

// Gives the result, or undefined if it failed, which the user is told.
export async function ask(command, ...given) {
  if (socket.readyState !== WebSocket.OPEN) {
    toast(NOT_SENT, true);
    return undefined;
  }
  socket.send(JSON.stringify({ id: ++lastId, command, arguments: given }));
  const answer = await new Promise((settle) => waiting.set(lastId, settle));
  if (answer.error) toast(answer.error, true);
  return answer.result;
}

// The same for a file, which goes by a request of its own.
export async function post(route, file) {
  const sent = fetch(`${route}?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
  const answer = await sent.then((response) => response.json()).catch(() => ({ error: `${file.name} was not taken. It may be too large.` }));
  if (answer.error) toast(answer.error, true);
  return answer.result;
}

const unsent = new Map();

// For what is dragged: while one value is on its way, only the latest of those that follow is kept.
export async function askLatest(key, ...request) {
  const isBusy = unsent.has(key);
  unsent.set(key, request);
  if (isBusy) return;
  for (let sent; sent !== unsent.get(key); ) await ask(...(sent = unsent.get(key)));
  unsent.delete(key);
}

export const isSending = (key) => unsent.has(key);
