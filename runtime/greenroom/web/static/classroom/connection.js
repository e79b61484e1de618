// The socket to the class: requests and their answers, the latest state, and the lines.

import { release } from "../shared/dom.js";
import { busyUntil } from "../shared/double_clicks.js";
import { ReconnectingSocket } from "../shared/socket.js";
import { Outbox } from "./outbox.js";
import { complain, redraw, withdrawComplaint } from "./screen.js";

/** @import { Line } from "./messages.js" */

/**
 * A request's fields as arguments. They may be left out only if none is required.
 * @template Fields
 * @typedef {{} extends Fields ? [fields?: Fields] : [fields: Fields]} Arguments
 */

const ENDINGS = new Map([
  [4401, "unknown"],
  [4403, "removed"],
]);
const SILENCE_MS = 12000; // The server sends something every five seconds.
const OFFLINE = "The connection is down, so that may not have happened. Try again when it is back.";

export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {boolean} retry
   */
  constructor(message, retry) {
    super(message);
    this.retry = retry;
  }
}

/**
 * It dispatches each pushed message as an event of its type, and "online" and "ended".
 * @template State
 * @template Requests The fields of each request that this page may make, by its verb.
 */
export class Connection extends EventTarget {
  /** @type {State | undefined} */
  state;
  /** @type {Map<number, Line>} */
  lines = new Map();
  online = false;
  /** @type {ReconnectingSocket} */
  #socket;
  /** @type {Map<number, { resolve: (answer: any) => void, reject: (refusal: Refusal) => void }>} */
  #asked = new Map();
  #count = 0;

  /** @param {string} token */
  constructor(token) {
    super();
    this.token = token;
    /** @type {Outbox<Requests>} */
    this.outbox = new Outbox(`unsent ${token.slice(0, 8)}`, this);
    // Apart, so that a call for help never waits behind a line that cannot be stored.
    /** @type {Outbox<Requests>} */
    this.signals = new Outbox(`signals ${token.slice(0, 8)}`, this);
    this.#socket = new ReconnectingSocket(new URL("socket", document.baseURI), {
      onOpen: () => this.#socket.send({ do: "hello", token }),
      onMessage: (data) => this.#receive(JSON.parse(String(data))),
      onLost: (code) => this.#lost(code),
      silenceMs: SILENCE_MS,
    });
  }

  /**
   * @param {string} type
   * @param {(detail: any) => void} listener
   */
  on(type, listener) {
    this.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /**
   * @template {keyof Requests} Verb
   * @param {Verb} verb
   * @param {Arguments<Requests[Verb]>} fields
   * @returns {Promise<any>} The answer, or a `Refusal`.
   */
  request(verb, ...fields) {
    if (!this.online) return Promise.reject(new Refusal(OFFLINE, true));
    const id = ++this.#count;
    this.#socket.send({ ...fields[0], do: verb, id });
    return new Promise((resolve, reject) => this.#asked.set(id, { resolve, reject }));
  }

  /**
   * Like `request`, but it shows a refusal to the user and gives undefined. The control then shows what is so.
   * @template {keyof Requests} Verb
   * @param {Verb} verb
   * @param {Arguments<Requests[Verb]>} fields
   */
  ask(verb, ...fields) {
    complain("");
    return busyUntil(this.request(verb, ...fields))
      .catch((refusal) => complain(refusal.message))
      .finally(release);
  }

  /** In the order of the scene: a warm-up line may have arrived after Action. */
  orderedLines() {
    return [...this.lines.values()].sort(
      (one, other) => Number(one.place === "stage") - Number(other.place === "stage"),
    );
  }

  close() {
    this.#socket.close();
    this.#goOffline();
  }

  forgetUnsent() {
    for (const each of [this.signals, this.outbox]) each.forget();
  }

  /** @param {any} message */
  #receive(message) {
    const { type, id } = message;
    if (type === "beat") return this.#tell(type);
    if (type === "state") this.state = message;
    if (type === "lines") this.lines.clear();
    const isNew = type === "line" && !this.lines.has(message.line.id);
    for (const line of type === "lines" ? message.lines : type === "line" ? [message.line] : []) {
      this.lines.set(line.id, line);
    }
    if (type === "ok") this.#asked.get(id)?.resolve(message);
    if (type === "error") this.#asked.get(id)?.reject(new Refusal(message.message, message.retry));
    this.#asked.delete(id);
    if (type === "state" && !this.online) {
      this.online = true;
      this.#socket.resetWait();
      withdrawComplaint(OFFLINE);
      this.#tell("online");
      for (const each of [this.signals, this.outbox]) each.flush();
    }
    this.#tell(type, { ...message, isNew });
    redraw();
  }

  /**
   * @param {string} type
   * @param {unknown} [detail]
   */
  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** @param {number} code */
  #lost(code) {
    if (!ENDINGS.has(code)) return this.#goOffline();
    this.close();
    this.forgetUnsent();
    this.#tell("ended", ENDINGS.get(code));
  }

  #goOffline() {
    this.online = false;
    for (const { reject } of this.#asked.values()) reject(new Refusal(OFFLINE, true));
    this.#asked.clear();
    redraw();
  }
}
