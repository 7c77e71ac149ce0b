// A WebSocket that notices silence and comes back by itself.

/** The server beats every 5 seconds, so this is two missed. */
const SILENCE_MS = 12_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5_000;

/**
 * @typedef {object} Listener
 * @property {() => string} path Asked at each attempt, so that it can resume.
 * @property {() => object | undefined} greeting
 * @property {(frame: any) => void} onFrame
 * @property {() => void} onAttempt
 * @property {() => void} onLost
 */

export class Socket {
  /** @type {WebSocket | undefined} */
  #socket;
  #listener;
  #timer = 0;
  #retryMs = FIRST_RETRY_MS;
  #wanted = false;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
    // A phone that slept or changed networks may hold a dead socket that still looks open.
    const revive = () => this.#wanted && !document.hidden && this.open();
    document.addEventListener("visibilitychange", revive);
    for (const event of ["online", "offline", "pageshow"]) addEventListener(event, revive);
  }

  open() {
    this.close();
    this.#wanted = true;
    const address = new URL(this.#listener.path(), location.href);
    const socket = new WebSocket(address.href.replace(/^http/, "ws"));
    this.#socket = socket;
    this.#watch();
    socket.onopen = () => {
      const greeting = this.#listener.greeting();
      if (greeting) socket.send(JSON.stringify(greeting));
    };
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      this.#watch();
      if (frame.kind === "ready") this.#retryMs = FIRST_RETRY_MS;
      if (frame.error?.retry_after) this.#retryMs = frame.error.retry_after * 1000;
      this.#listener.onFrame(frame);
    };
    socket.onclose = () => this.#lose();
    this.#listener.onAttempt();
  }

  close() {
    this.#wanted = false;
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #watch() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#lose(), SILENCE_MS);
  }

  #lose() {
    this.close();
    this.#wanted = true;
    this.#timer = setTimeout(() => this.open(), this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    this.#listener.onLost();
  }
}
