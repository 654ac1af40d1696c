// What this browser keeps between visits.

// A browser that forbids storage still gets a working page, which forgets on a reload.
const thisVisit = new Map();
const keyOf = (name) => `signwire.1.${name}`;

export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(keyOf(name)));
  } catch {
    return thisVisit.get(name) ?? null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(keyOf(name), JSON.stringify(value));
  } catch {
    thisVisit.set(name, value);
  }
}
