// Plays each word's sound once, in order, and says how it went.

import { blobOf } from "./base64.js";

export class Speaker {
  #audio = new Audio();
  #queue = Promise.resolve();
  #listener;

  /** `listener.started(sound)` comes before `listener.played(sound, problem)`. */
  constructor(listener) {
    this.#listener = listener;
    // Safari lets an element play by itself only after it has been used during a click.
    addEventListener("click", () => this.#audio.src || this.#audio.load(), { once: true });
  }

  play(sound) {
    this.#queue = this.#queue.then(async () => {
      if (this.#listener.wanted(sound)) this.#listener.played(sound, await this.#sound(sound));
      else this.#listener.played(sound, "failed");
    });
  }

  async #sound(sound) {
    const audio = this.#audio;
    audio.src = URL.createObjectURL(blobOf(sound.mp3, "audio/mpeg"));
    try {
      await audio.play();
      this.#listener.started(sound);
      // A pause before the end is the system's doing, such as for a phone call.
      await new Promise((resolve) => (audio.onpause = audio.onended = audio.onerror = resolve));
      return audio.ended ? null : "failed";
    } catch (error) {
      return error.name === "NotAllowedError" ? "blocked" : "failed";
    } finally {
      URL.revokeObjectURL(audio.src);
    }
  }
}
