// One page's view of a room: how it stands, its latest entries, and the state of the connection.

import { call, exchange, QUICK_MS, Refusal, SLOW_MS } from "./api.js";
import { coalesce } from "./coalesce.js";
import { Socket } from "./socket.js";

/** How many entries a page starts with, and how many it keeps. */
export const PAGE = 50;
const KEPT = 200;

/**
 * @typedef {object} Events
 * @property {(room: Room) => void} room
 * @property {(entry: Entry, live: boolean) => void} entry Public or hidden. Not live: back-filled.
 * @property {(status: Status) => void} status
 * @property {() => void} unseated The token stopped working. The session goes on as the public.
 *
 * @typedef {"connecting" | "live" | "offline" | "gone"} Status
 * @typedef {import("./api.js").Options} Options
 */

export class Session {
  /** @type {Room | undefined} */
  room;
  /** @type {Entry[]} */
  entries = [];
  /** @type {(RollEntry | VoidEntry)[]} */
  hidden = [];
  /** @type {Status} */
  status = "connecting";
  /** @type {{[Name in keyof Events]: Events[Name][]}} */
  #listeners = { room: [], entry: [], status: [], unseated: [] };
  #seq = 0;
  #hiddenSeq = 0;
  #seated = false;
  #socket;

  /**
   * @param {string} code
   * @param {string} [token] Without one, the page is the public.
   */
  constructor(code, token) {
    this.code = code;
    this.token = token;
    this.#socket = new Socket({
      path: () => `api/rooms/${code}/live?after=${this.#seq}`,
      greeting: () =>
        this.token ? { token: this.token, hidden_after: this.#hiddenSeq } : undefined,
      onFrame: (frame) => this.#take(frame),
      onAttempt: () => {
        this.#seated = false;
        if (this.status === "live") this.#setStatus("connecting");
      },
      onLost: () => this.#setStatus("offline"),
    });
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} listener
   */
  on(name, listener) {
    this.#listeners[name].push(listener);
  }

  start() {
    this.#refresh();
  }

  /**
   * @param {string} method
   * @param {string} path under the room's own
   * @param {Options} [options]
   */
  async call(method, path, options = {}) {
    const token = this.token;
    try {
      return await call(method, `rooms/${this.code}${path}`, { ...options, token });
    } catch (error) {
      if (error instanceof Refusal) this.#heed(error.code);
      throw error;
    }
  }

  /**
   * Fetch an export, which may be long.
   * @template T
   * @param {string} path
   * @param {(response: Response) => Promise<T>} read
   */
  export(path, read) {
    const options = { token: this.token, patienceMs: 5 * SLOW_MS };
    return exchange("GET", `rooms/${this.code}${path}`, options, read);
  }

  /** @param {number | string} player */
  nameOf = (player) => this.room?.players[Number(player)]?.name ?? `Seat ${player}`;

  #refresh = coalesce(async () => {
    const [first, reached] = [!this.room, this.#seq];
    /** @type {Room} */
    const room = await this.call("GET", "", { patienceMs: QUICK_MS }).catch((error) => {
      if (!this.room) this.#setStatus("offline");
      throw error;
    });
    this.room = room;
    const farBehind = this.status !== "live" && room.seq - this.#seq > KEPT;
    // A room that is shorter than what was seen of it has been restored from a backup.
    if (first || farBehind || room.seq < reached) this.#startNearTheEnd(room);
    for (const listener of this.#listeners.room) listener(room);
  }, 100);

  /** @param {Room} room */
  #startNearTheEnd(room) {
    this.entries = [];
    this.hidden = [];
    this.#seq = Math.max(0, room.seq - PAGE);
    this.#hiddenSeq = Math.max(0, (room.you?.hidden_seq ?? 0) - PAGE);
    this.#setStatus("connecting");
    this.#socket.open();
  }

  /** @param {any} frame */
  #take(frame) {
    const live = this.status === "live";
    if (frame.seq > this.#seq) {
      this.#seq = frame.seq;
      this.entries = [...this.entries.slice(1 - KEPT), frame];
      const changesTheRoom = !["roll", "void", "batch", "reveal"].includes(frame.kind);
      const news = frame.seq - (this.room?.seq ?? 0);
      if ((changesTheRoom && news > 0) || (!live && news > KEPT)) this.#refresh();
      for (const listener of this.#listeners.entry) listener(frame, live);
    } else if (frame.kind === "hidden" && frame.entry.seq > this.#hiddenSeq) {
      this.#hiddenSeq = frame.entry.seq;
      this.hidden = [...this.hidden.slice(1 - KEPT), frame.entry];
      for (const listener of this.#listeners.entry) listener(frame.entry, this.#seated);
    } else if (frame.kind === "ready") {
      this.#setStatus("live");
      this.#refresh();
    } else if (frame.kind === "seated") {
      this.#seated = true;
    } else if (frame.kind === "error") {
      this.#heed(frame.error.code);
    }
  }

  /** @param {string} code of an error */
  #heed(code) {
    if (code === "no_such_room") {
      this.#socket.close();
      this.#setStatus("gone");
    } else if (code === "bad_token" && this.token) {
      this.token = undefined;
      this.hidden = [];
      if (this.room) this.#socket.open();
      this.#refresh();
      for (const listener of this.#listeners.unseated) listener();
    }
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (this.status === status || this.status === "gone") return;
    this.status = status;
    for (const listener of this.#listeners.status) listener(status);
  }
}
