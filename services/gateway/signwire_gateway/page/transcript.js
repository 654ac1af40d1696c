// A session's words and what became of each. It knows nothing of how they are shown.

// The voice says words in turn, so one is given up only when all before it have had their time.
const CHARACTER_MS = 100;
const PATIENCE_MS = 5000; // Speech restarts within this, and a stuck device is reported.

export class Transcript {
  #entries = new Map(); // {word, speech, speaking} by id, oldest first.
  #changed;
  #givenUp;
  #voiceFreeMs = 0;
  #meanwhile = null; // What has arrived since the stored transcript was asked for.

  /**
   * `changed(entry)` tells of one word. With no argument, any may have changed.
   * `givenUp(entry)` tells of one of which the voice has said nothing.
   */
  constructor(changed, givenUp) {
    this.#changed = changed;
    this.#givenUp = givenUp;
  }

  get entries() {
    return [...this.#entries.values()].filter((entry) => !entry.word.deleted);
  }

  get(id) {
    return this.#entries.get(id);
  }

  take(message) {
    if (!["word", "revision", "speech", "erased"].includes(message.topic)) return;
    this.#meanwhile?.push(message);
    if (message.topic === "erased") return this.clear();
    const entry = this.#merge(message);
    if (!entry) return;
    this.#expectSpeech(entry);
    this.#changed(entry);
  }

  clear() {
    this.#entries.clear();
    this.#changed();
  }

  /** Takes the stored transcript in place of this one, and loses nothing that came meanwhile. */
  async catchUp(session) {
    const meanwhile = (this.#meanwhile = []);
    try {
      const stored = await session.get("/transcript");
      if (meanwhile !== this.#meanwhile) return;
      this.#entries = new Map(stored.map((entry) => [entry.word.id, entry]));
      for (const message of meanwhile) this.#merge(message);
      for (const entry of this.entries) this.#expectSpeech(entry);
      this.#changed();
    } finally {
      if (meanwhile === this.#meanwhile) this.#meanwhile = null;
    }
  }

  markSpeaking(id, speaking) {
    const entry = this.#entries.get(id);
    if (!entry) return;
    entry.speaking = speaking;
    this.#changed(entry);
  }

  /** A word that speech held when it died gets no answer at all. */
  #expectSpeech(entry) {
    if (outcomeOf(entry).name !== "new") return;
    const { word } = entry;
    const nowMs = performance.now();
    this.#voiceFreeMs = Math.max(this.#voiceFreeMs, nowMs) + CHARACTER_MS * word.text.length;
    const giveUp = () => {
      if (this.get(word.id) !== entry || entry.word !== word) return;
      if (outcomeOf(entry).name !== "new") return;
      entry.speech = { revision: word.revision, spoken: false, problem: "No sound came for it" };
      this.#changed(entry);
      this.#givenUp(entry);
    };
    setTimeout(giveUp, this.#voiceFreeMs - nowMs + PATIENCE_MS);
  }

  /** Returns the entry, if the message was news. */
  #merge(message) {
    if (message.topic === "erased") return this.#entries.clear();
    const entry = this.#entries.get(message.word_id ?? message.id);
    if (message.topic === "speech") {
      if (!entry || message.revision < (entry.speech?.revision ?? 0)) return;
      return Object.assign(entry, { speech: message });
    }
    if (!entry) return this.#entries.set(message.id, { word: message }).get(message.id);
    if (message.revision > entry.word.revision) return Object.assign(entry, { word: message });
  }
}

/** `name` is also that of an icon. */
export function outcomeOf({ word, speech, speaking }) {
  if (speaking) return { name: "speaking", says: "Speaking" };
  if (word.held) return { name: "held", says: "Waiting for you to confirm" };
  if (word.unsure) return { name: "unsure", says: "Unsure, so not spoken" };
  if (word.late) return notSpoken("It came too late to be spoken");
  if (speech?.revision !== word.revision) return { name: "new", says: "Not spoken yet" };
  if (speech.spoken) return { name: "spoken", says: "Spoken", why: speech.problem };
  return notSpoken(speech.problem);
}

const notSpoken = (why) => ({ name: "failed", says: "Not spoken", why });
