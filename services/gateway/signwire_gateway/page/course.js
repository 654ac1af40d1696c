// What a session has recorded and been taught, and the alphabet that it started from.

const TRAINING_TIMEOUT_MS = 610_000; // The gateway gives up first, and says why.
const TAKE_TIMEOUT_MS = 30_000; // The first take also waits for the gateway to load OpenCV.

export class Course {
  /** `{label, examples, moving}` for each sign that is recorded. */
  signs = [];
  /** The name of the taught pack, once there is one. */
  taught = null;
  #baseName = null;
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
    return this.#first ?? this.reading;
  }

  get #first() {
    return this.#installed(this.#baseName);
  }

  get #default() {
    return this.#installed(this.#page.about.alphabet);
  }

  #installed(name) {
    return this.#page.about.alphabets.find((alphabet) => alphabet.name === name);
  }

  find(label) {
    return this.signs.find((sign) => sign.label === label);
  }

  async refresh() {
    const lessons = await this.#page.session.get("/takes");
    ({ signs: this.signs, base: this.#baseName, alphabet: this.taught } = lessons);
    this.#changed();
  }

  /** The take is dropped if `stop` is aborted before it ends. */
  record(take, stop) {
    return this.#post("/takes", take, { timeoutMs: TAKE_TIMEOUT_MS, stop });
  }

  /** Returns the trainer's sentences. */
  async teach() {
    const { report } = await this.#post("/pack", null, { timeoutMs: TRAINING_TIMEOUT_MS });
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

  async #post(part, body, options) {
    const answer = await (await this.#page.session.request("POST", part, body, options)).json();
    await this.refresh();
    return answer;
  }
}
