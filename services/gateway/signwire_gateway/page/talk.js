// Joins the transcript to its sheet, its editor, its sound and the typed line.

import { $, element } from "./dom.js";
import { Editor } from "./editor.js";
import { attempt, complain, onSubmit } from "./feedback.js";
import { Sheet } from "./sheet.js";
import { Speaker } from "./speaker.js";
import { outcomeOf, Transcript } from "./transcript.js";

const HOLD_MS = 10_000; // A new word must not take the bar from one that is about to be changed.
const MAX_NEWS = 10;
const MAX_REPLAYED = 5; // Older words that were blocked are too stale to say unasked.

export class Talk {
  #session = null;
  #transcript = new Transcript((entry) => this.#show(entry), announce);
  #sheet = new Sheet((id) => this.#choose(id));
  #editor = new Editor({
    change: (...what) => this.#change(...what),
    hold: (id) => this.#choose(id),
  });
  #speaker;
  #chosen = null;
  #chosenMs = 0;
  #blocked = new Set();

  constructor(link) {
    this.#speaker = new Speaker({
      wanted: ({ word_id }) => !this.#transcript.get(word_id)?.word.deleted,
      started: ({ word_id }) => this.#transcript.markSpeaking(word_id, true),
      played: ({ word_id, revision }, problem) => {
        link.send({ topic: "played", word_id, revision, problem });
        // The gateway will say so too, unless the connection is lost.
        if (!problem) this.#transcript.take({ topic: "speech", word_id, revision, spoken: true });
        this.#transcript.markSpeaking(word_id, false);
        if (problem === "blocked") this.#blocked.add(word_id);
        else this.#blocked.clear();
        $("#blocked").hidden = !this.#blocked.size;
      },
    });
    $("#unblock").onclick = () => attempt(() => this.#sayBlocked());
    $("#save").onclick = () => this.#save();
    $("#erase-all").onclick = () => attempt(() => this.#request("DELETE", "/transcript"));
    onSubmit($("#line"), ({ text }) =>
      attempt(async () => {
        const line = text.value;
        await this.#request("POST", "/words", { text: line });
        if (text.value.startsWith(line)) text.value = text.value.slice(line.length);
      }),
    );
  }

  open(session) {
    if (session.name !== this.#session?.name) this.#transcript.clear();
    this.#session = session;
    this.#transcript.catchUp(session).catch((error) => complain(error.message));
  }

  take(message) {
    if (message.topic === "sound") return this.#speaker.play(message);
    if (message.topic === "word" && !this.#editor.rewriting) {
      if (message.typed || performance.now() - this.#chosenMs > HOLD_MS) this.#chosen = null;
    }
    this.#transcript.take(message);
    if (message.topic === "speech") announce(this.#transcript.get(message.word_id));
  }

  #request(...what) {
    if (!this.#session) throw new Error("Signwire is not connected yet.");
    return this.#session.request(...what);
  }

  #change(method, id, body) {
    if (this.#transcript.get(id)?.word.held) this.#chosen = null; // On to the next that waits.
    return this.#request(method, `/words/${encodeURIComponent(id)}`, body);
  }

  #show(entry) {
    if (entry) this.#sheet.show(entry);
    else this.#sheet.showAll(this.#transcript.entries);
    this.#showChosen();
  }

  #choose(id) {
    this.#chosen = id;
    this.#chosenMs = performance.now();
    this.#showChosen();
  }

  /** Unless the person has chosen, it is the first of the words that wait, or else the last. */
  #showChosen() {
    const entries = this.#transcript.entries;
    const entry =
      entries.find(({ word }) => word.id === this.#chosen) ??
      entries[entries.findLastIndex(({ word }) => !word.held) + 1] ??
      entries.at(-1);
    this.#editor.show(entry);
    this.#sheet.mark(entry?.word.id);
  }

  async #sayBlocked() {
    const missed = this.#transcript.entries.filter(({ word }) => this.#blocked.has(word.id));
    this.#blocked.clear();
    $("#blocked").hidden = true;
    for (const { word } of missed.slice(-MAX_REPLAYED)) {
      await this.#change("PATCH", word.id, { speak: true });
    }
  }

  /** From the page's own copy, since `run` has exited by the time that a video has ended. */
  #save() {
    const shown = ({ word }) => (word.unsure || word.held ? `(${word.text}?)` : word.text);
    const text = new Blob([this.#transcript.entries.map(shown).join(" "), "\n"], {
      type: "text/plain",
    });
    element("a", { href: URL.createObjectURL(text), download: "signwire-transcript.txt" }).click();
  }
}

/** For screen readers and braille displays. */
function announce(entry) {
  if (!entry || entry.word.deleted) return;
  const news = $("#news");
  news.append(element("p", {}, `${entry.word.text}: ${outcomeOf(entry).says}`));
  if (news.children.length > MAX_NEWS) news.firstChild.remove();
}
