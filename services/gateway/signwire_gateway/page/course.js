// What a session has recorded and been taught, and the alphabet that it started from.

import { recall, remember } from "./memory.js";

const TRAINING_TIMEOUT_MS = 610_000; // The gateway gives up first, and says why.
const TAKE_TIMEOUT_MS = 30_000; // The first take also waits for the gateway to load OpenCV.

export class Course {
  /** `{label, examples, moving}` for each sign that is recorded. */
  signs = [];
  /** The name of the taught pack, once there is one. */
  taught = null;
  #page;
  #changed;

  /** `page` gives the present `about`, `session` and `state`. */
  constructor(page, changed) {
    this.#page = page;
    this.#changed = changed;
  }

  /** The alphabet being read, or the one that it was taught from. */
  get reading() {
    const { state, about } = this.#page;
    return this.#installed(state?.alphabet ?? about.alphabet) ?? this.#first ?? this.#default;
  }

  /** The alphabet that the takes belong to: one alphabet's M would spoil another's. */
  get base() {
    return ((this.signs.length || this.taught) && this.#first) || this.reading;
  }

  get #first() {
    return this.#installed(recall(this.#key));
  }

  get #default() {
    return this.#installed(this.#page.about.alphabet);
  }

  get #key() {
    return `base.${this.#page.session.name}`;
  }

  #installed(name) {
    return this.#page.about.alphabets.find((alphabet) => alphabet.name === name);
  }

  find(label) {
    return this.signs.find((sign) => sign.label === label);
  }

  async refresh() {
    ({ signs: this.signs, alphabet: this.taught } = await this.#page.session.get("/takes"));
    this.#changed();
  }

  record(take) {
    remember(this.#key, this.base.name);
    return this.#post("/takes", take, TAKE_TIMEOUT_MS);
  }

  /** Returns the trainer's sentences. */
  async teach() {
    const { report } = await this.#post("/pack", { base: this.base.name }, TRAINING_TIMEOUT_MS);
    return report;
  }

  async forget(label) {
    await this.#page.session.request("DELETE", `/takes?${new URLSearchParams({ label })}`);
    await this.refresh();
  }

  async forgetAll() {
    const { session, state } = this.#page;
    if (this.taught && state.alphabet === this.taught) {
      await session.request("PATCH", "", { alphabet: this.base.name });
    }
    await session.request("DELETE", "/takes");
    await this.refresh();
  }

  async #post(part, body, timeoutMs) {
    const answer = await (
      await this.#page.session.request("POST", part, body, { timeoutMs })
    ).json();
    await this.refresh();
    return answer;
  }
}
