// The transcript in large type. It is one stop for Tab, and the arrow keys move within it.

import { $, element, setIcon, setText } from "./dom.js";
import { outcomeOf } from "./transcript.js";

const MAX_SHOWN = 500; // Older words stay in the saved file. More would slow a phone's layout.
const NEAR_END_PX = 40;
const STEPS = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};

export class Sheet {
  #sheet = $("#sheet");
  #words = $("#words");
  #buttons = new Map();
  #current = null;
  #following = true;
  #scrolledPx = 0;

  /** `choose(id)` is called when the person picks a word. */
  constructor(choose) {
    const idOf = (event) => event.target.closest("button")?.value;
    this.#words.onclick = (event) => idOf(event) && choose(idOf(event));
    this.#words.onkeydown = (event) => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      const all = [...this.#words.children];
      const index = all.indexOf(event.target) + STEPS[event.key];
      const next = all[Math.max(0, Math.min(index, all.length - 1))];
      next.focus();
      choose(next.value);
    };
    // It follows new words unless the person has scrolled back.
    this.#sheet.onscroll = () => {
      const { scrollHeight, scrollTop, clientHeight } = this.#sheet;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) this.#following = true;
      else if (scrollTop < this.#scrolledPx) this.#following = false;
      this.#scrolledPx = scrollTop;
    };
    new ResizeObserver(() => this.#follow()).observe(this.#sheet);
  }

  showAll(entries) {
    this.#buttons.clear();
    this.#words.replaceChildren();
    for (const entry of entries.slice(-MAX_SHOWN)) this.#fill(this.#add(entry.word.id), entry);
    this.#following = true;
    this.#settle();
  }

  show(entry) {
    const { id, deleted } = entry.word;
    if (deleted) this.#remove(id);
    else this.#fill(this.#buttons.get(id) ?? this.#add(id), entry);
    if (this.#buttons.size > MAX_SHOWN) this.#remove(this.#words.firstChild.value);
    this.#settle();
  }

  mark(id) {
    if (this.#current) Object.assign(this.#current, { tabIndex: -1, ariaCurrent: null });
    this.#current = this.#buttons.get(id) ?? this.#words.lastChild;
    if (this.#current) Object.assign(this.#current, { tabIndex: 0, ariaCurrent: "true" });
  }

  #add(id) {
    const icon = $("#outcome svg").cloneNode(true);
    const button = element(
      "button",
      { value: id, tabIndex: -1 },
      element("span", { dir: "auto" }),
      icon,
    );
    this.#buttons.set(id, button);
    return this.#words.appendChild(button);
  }

  #remove(id) {
    this.#buttons.get(id)?.remove();
    this.#buttons.delete(id);
  }

  #fill(button, entry) {
    const { name, says } = outcomeOf(entry);
    setText(button.firstChild, entry.word.text);
    setIcon(button, name);
    button.ariaLabel = `${entry.word.text}: ${says}`;
    button.dataset.outcome = name;
    button.classList.toggle("typed", entry.word.typed);
  }

  #settle() {
    const empty = !this.#buttons.size;
    this.#words.hidden = $("#save").disabled = $("#open-erase").disabled = empty;
    $("#empty").hidden = !empty;
    this.#follow();
  }

  #follow() {
    if (!this.#following) return;
    this.#sheet.scrollTop = this.#sheet.scrollHeight;
    this.#scrolledPx = this.#sheet.scrollTop;
  }
}
