// The chain as a file, both ways, and as a command.
import { byId, element, toast } from "./dom.js";
import { ask, post } from "./run.js";

async function download() {
  if (await ask("download")) element("a", { href: "chain", download: "" }).click(); // which says why, if it cannot be
}

async function upload() {
  const [file] = byId("file").files;
  if ((await post("chain", file)) === null) toast(`Loaded ${file.name}`);
  byId("file").value = "";
}

async function copyCommand() {
  const command = await ask("render_command");
  if (!command) return;
  byId("command-text").value = command;
  byId("command").showModal();
  byId("command-text").select();
  // A page that is not encrypted has no navigator.clipboard, unless it is on this machine.
  const isCopied = await (navigator.clipboard?.writeText(command).then(() => true, () => false) ?? document.execCommand("copy"));
  byId("command-note").textContent = isCopied ? "Copied." : "Copy it from here.";
}

byId("download").onclick = download;
byId("upload").onclick = () => byId("file").click();
byId("file").onchange = upload;
byId("copy").onclick = copyCommand;
