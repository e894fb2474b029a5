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
