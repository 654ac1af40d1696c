// A WebSocket to the gateway that reconnects by itself.

const SILENCE_MS = 6000; // The gateway says `alive` after 2 s with nothing else to say.
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 1500;
const REFUSED_RETRY_MS = 3000;
const TAKEN = 4409; // Another tab has taken the session's camera.

export class Link {
  #listener;
  #socket = null;
  #timer = null;
  #retryMs = FIRST_RETRY_MS;
  #attempt = 0;

  /**
   * `listener.address()` is awaited before each attempt. `message(message)` gets what arrives.
   * `opened()` tells of a connection, and `closed({taken, detail})` of its loss or refusal.
   */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Whether something sent now would go out at once. */
  get clear() {
    return this.#socket?.readyState === WebSocket.OPEN && this.#socket.bufferedAmount === 0;
  }

  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(message instanceof Uint8Array ? message : JSON.stringify(message));
  }

  /** Starts afresh, in place of any connection that there is. */
  async connect() {
    this.#drop();
    const attempt = ++this.#attempt;
    try {
      const address = await this.#listener.address();
      if (attempt === this.#attempt) this.#open(address);
    } catch (error) {
      if (attempt === this.#attempt) this.#lose({ detail: error.status ? error.message : null });
    }
  }

  /** Stops trying, as if the gateway had said that another tab has the camera. */
  giveWay() {
    this.#attempt++;
    this.#lose({ taken: true });
  }

  #open(address) {
    let opened = false;
    let detail = null;
    this.#socket = new WebSocket(address);
    this.#socket.onclose = ({ code }) => this.#lose({ taken: code === TAKEN, detail });
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#watch();
      if (message.topic === "error") {
        detail = message.detail;
        return;
      }
      if (opened) this.#retryMs = FIRST_RETRY_MS;
      else this.#listener.opened();
      opened = true;
      this.#listener.message(message);
    };
    this.#watch();
  }

  #watch() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose({}), SILENCE_MS);
  }

  #lose(why) {
    this.#drop();
    this.#listener.closed(why);
    if (why.taken) return;
    this.#timer = setTimeout(() => this.connect(), why.detail ? REFUSED_RETRY_MS : this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
