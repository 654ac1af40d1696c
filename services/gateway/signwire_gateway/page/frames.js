// Sends a camera's frames to the gateway, and drops those that would have to wait.

const FRAMES_PER_S = 30;
const JITTER_S = 0.02; // A frame this much early still goes, or a 30 fps camera would lose many.
const UNPAINTED_MS = 250; // With no frame callback for this long, the tab is in the background.

export class FrameSender {
  #link;
  // It is never put in the page, which shows only what the censor has passed.
  #video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  #encoder = new Worker("/page/encoder.js");
  #track = null;
  #callback = 0;
  #paintedMs = 0;
  #dueS = 0;
  #encoding = false;
  #intervalS = 1 / FRAMES_PER_S;

  constructor(link) {
    this.#link = link;
    this.#encoder.onmessage = ({ data }) => (data === "tick" ? this.#tick() : this.#send(data));
  }

  limit(framesPerS) {
    this.#intervalS = 1 / Math.min(framesPerS, FRAMES_PER_S);
  }

  /** Sends from `track` from now on. Null ends the stream. */
  follow(track) {
    if (track === this.#track) return;
    if (this.#track) this.#link.send({ topic: "end" });
    this.#track = track;
    this.#video.cancelVideoFrameCallback(this.#callback);
    this.#video.srcObject = track && new MediaStream([track]);
    this.#encoder.postMessage({ tickMs: track && 1000 * this.#intervalS });
    if (!track) return;
    this.#video.play().catch(() => {}); // It is refused only if the track has been replaced.
    this.#awaitFrame();
  }

  #awaitFrame() {
    this.#callback = this.#video.requestVideoFrameCallback((nowMs, { captureTime }) => {
      this.#paintedMs = nowMs;
      this.#awaitFrame();
      this.#take((captureTime ?? nowMs) / 1000);
    });
  }

  #tick() {
    const nowMs = performance.now();
    if (nowMs - this.#paintedMs > UNPAINTED_MS) this.#take(nowMs / 1000);
  }

  async #take(timeS) {
    const ready = this.#track && !this.#track.muted && this.#link.clear;
    if (!ready || this.#encoding || timeS < this.#dueS - JITTER_S) return;
    this.#dueS = Math.max(this.#dueS, timeS) + this.#intervalS;
    this.#encoding = true;
    try {
      const picture = await createImageBitmap(this.#video);
      this.#encoder.postMessage({ picture, timeS }, [picture]);
    } catch {
      this.#encoding = false; // The camera has no picture yet.
    }
  }

  #send(frame) {
    this.#encoding = false;
    if (frame && this.#track) this.#link.send(frame);
  }
}
