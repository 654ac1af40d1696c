// Finding and making elements. Text only ever goes in as text, never as HTML.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function icon(name) {
  const made = $("svg:has(use)").cloneNode(true);
  setIcon(made, name);
  return made;
}

export function setIcon(parent, name) {
  const use = parent.querySelector("use");
  const address = `#icon-${name}`;
  if (use.getAttribute("href") !== address) use.setAttribute("href", address);
}

/** Leaves equal text alone, since a screen reader may announce each write. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}
