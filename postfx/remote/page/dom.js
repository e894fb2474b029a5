// Whatever comes from the run goes into the page through these, as text and never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("aria-")) made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children);
  return made;
}

export const spaced = (name) => name.replaceAll("_", " ");

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;

export function quietButton(text, label, onclick) {
  return element("button", { className: "quiet", title: label, "aria-label": label, onclick }, text);
}

// Gives a parent just those children. The one with the focus is not moved, since that would take the focus from it.
export function arrange(parent, nodes) {
  for (const child of [...parent.children]) nodes.includes(child) || child.remove();
  if (nodes.every((node, n) => parent.children[n] === node)) return;
  const still = nodes.findIndex((node) => node.parentNode === parent && node.contains(document.activeElement));
  if (still < 0) return parent.append(...nodes);
  nodes[still].before(...nodes.slice(0, still));
  nodes[still].after(...nodes.slice(still + 1));
}

// For a list that is shown again and again: each item is made once, and kept for as long as its key is among them.
export function kept(make) {
  let known = new Map();
  return (keyed) => {
    known = new Map(keyed.map(([key, ...given]) => [key, known.get(key) ?? make(...given)]));
    return [...known.values()];
  };
}

let toastTimer;

export function toast(text, isFault = false) {
  const box = byId("toast");
  box.textContent = text;
  box.classList.toggle("fault", isFault);
  box.togglePopover?.(false);
  box.togglePopover?.(true); // above any dialog
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), isFault ? 6000 : 2500);
}
