// The bar under the transcript: what became of one word, and what can be done with it.

import { $, element, setIcon, setText } from "./dom.js";
import { attempt, onSubmit } from "./feedback.js";
import { outcomeOf } from "./transcript.js";

const QUOTED_CHARACTERS = 24;

export class Editor {
  #bar = $("#chosen");
  #form = $("#rewrite");
  #word = null;
  #change;

  /** `change(method, id, body)` sends a change to a word. `hold(id)` keeps the bar on one. */
  constructor({ change, hold }) {
    this.#change = (method, body) => attempt(() => change(method, this.#word.id, body));
    $("#say").onclick = () => this.#change("PATCH", { speak: true });
    $("#delete").onclick = () => this.#change("DELETE");
    $("#readings").onclick = ({ target }) => {
      const text = target.closest("button")?.value;
      if (!text) return;
      $("#say").focus(); // The pressed button is about to go.
      this.#change("PATCH", { text, speak: true });
    };
    $("#edit").onclick = () => {
      hold(this.#word.id);
      this.#rewrite(true);
    };
    this.#form.onreset = () => this.#rewrite(false);
    this.#form.onkeydown = ({ key }) => {
      if (key === "Escape") this.#form.reset();
    };
    onSubmit(this.#form, ({ text }) =>
      attempt(async () => {
        await change("PATCH", this.#word.id, { text: text.value, speak: true });
        this.#form.reset();
      }),
    );
  }

  get rewriting() {
    return !this.#form.hidden;
  }

  show(entry) {
    if (this.rewriting && entry?.word.id !== this.#word.id) this.#form.reset();
    if (!entry && this.#bar.contains(document.activeElement)) $("#line button").focus();
    this.#bar.hidden = !entry;
    if (!entry) return;
    if (entry.word !== this.#word) showReadings(entry.word);
    this.#word = entry.word;
    const { name, says, why } = outcomeOf(entry);
    const waits = name === "held" || name === "unsure";
    this.#bar.dataset.outcome = name;
    setIcon($("#outcome"), name);
    setText($("#says"), `${says}: ${quoted(entry.word.text)}`);
    setText($("#why"), why ? `. ${why}` : "");
    setText($("#say span"), waits || name === "failed" ? "Say it" : "Repeat");
    $("#say").classList.toggle("primary", waits);
    $("#say span").classList.toggle("wide", !waits);
  }

  #rewrite(open) {
    this.#form.hidden = !open;
    $("#actions").hidden = open;
    const { text } = this.#form.elements;
    text.value = this.#word.text;
    (open ? text : $("#edit")).focus();
    if (open) text.select();
  }
}

function showReadings({ text, spelled, alternatives, typed }) {
  const others = typed ? [] : [...new Set([spelled, ...alternatives])];
  const buttons = others
    .filter((other) => other && other !== text)
    .map((other) => {
      const note = other === spelled ? [" ", element("small", {}, "as spelled")] : [];
      const ariaLabel = `Change to ${other}${other === spelled ? " as spelled" : ""}`;
      return element("button", { value: other, ariaLabel }, other, ...note);
    });
  $("#readings").replaceChildren(...buttons);
}

function quoted(text) {
  const characters = [...text];
  const cut = characters.length > QUOTED_CHARACTERS ? "…" : "";
  return `“${characters.slice(0, QUOTED_CHARACTERS).join("")}${cut}”`;
}
