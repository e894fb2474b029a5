// Choosing a file for a parameter: one from this device, or one that was uploaded before.
import { byId, element, toast } from "./dom.js";
import { post } from "./run.js";

const dialog = byId("picker"), input = byId("picked");
let uploads = [], settle = () => {};

export const noteUploads = (state) => (uploads = state.page.uploads);

function choose(name) {
  settle(name);
  dialog.close();
}

// Gives the name by which the run knows it, or undefined.
export function pickFile(title) {
  byId("picker-title").textContent = title;
  byId("earlier").replaceChildren(...uploads.map((name) => element("button", { onclick: () => choose(name) }, name)));
  byId("earlier-title").hidden = !uploads.length;
  dialog.showModal();
  return new Promise((resolve) => (settle = resolve));
}

byId("browse").onclick = () => input.click();
dialog.onclose = () => dialog.open || settle(undefined);
input.onchange = async () => {
  const [file] = input.files;
  toast(`Sending ${file.name} \u2026`);
  byId("browse").disabled = true;
  const name = await post("uploads", file);
  byId("browse").disabled = false;
  input.value = "";
  if (name) choose(name);
};
