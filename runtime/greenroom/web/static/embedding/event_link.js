// The element's socket to /events: it sends events, matches the replies to them, and passes on the notices.
import { ReconnectingSocket } from "../shared/socket.js";

/**
 * @typedef {"connecting" | "connected" | "disconnected" | "refused" | "closed"} State
 * @typedef {{ text: string, resolve: (reply: object) => void, reject: (error: Error) => void }} Request
 * @typedef {{ onNotice: (notice: object) => void, onState: (state: State, message: string) => void }} Listeners
 */

const STATE_RATE = 0.2; // The states are only a sign of life.
const SILENCE_MS = 20000;
const ASKING_MS = 5000;
const FORBIDDEN = 403;
const TOO_BIG = 1009;
const BYTES_AT_ONCE = 0x2000; // A call takes only so many arguments.

export class EventLink {
  #base;
  #listeners;
  #socket;
  /** @type {State} */
  #state = "connecting";
  #fault = "";
  /** @type {Request[]} Those that wait for the first connection. */
  #unsent = [];
  /** @type {Request[]} The stage answers in order. */
  #unanswered = [];
  /** @type {object | undefined} */
  #latestState;
  #hasOpened = false;
  #isTokenWrong = false;
  #idPrefix = Math.random().toString(36).slice(2, 10); // Every subscriber is sent the notices of every sender.
  #count = 0;

  /**
   * @param {URL} base
   * @param {string} token
   * @param {Listeners} listeners
   */
  constructor(base, token, listeners) {
    this.#base = base;
    this.#listeners = listeners;
    this.#socket = new ReconnectingSocket(new URL("events", base), {
      onOpen: () => {
        this.#hasOpened = true;
        this.#socket.send({ type: "hello", token });
        this.#socket.send({ type: "subscribe", rate: STATE_RATE });
      },
      onMessage: (data) => this.#receive(JSON.parse(String(data))),
      onLost: (code) => this.#lost(code),
      silenceMs: SILENCE_MS,
    });
  }

  /**
   * @param {Record<string, unknown>} event
   * @returns {Promise<object>}
   */
  send(event) {
    if (Object.prototype.toString.call(event) !== "[object Object]") {
      throw new TypeError('An event is an object, like { type: "say", character: "lisa", text: "Hello" }.');
    }
    if (event.type === "hello" || event.type === "subscribe" || event.format === "emotionml") {
      throw new Error('The element makes its own requests. It takes events, and { type: "state" }.');
    }
    const text = JSON.stringify({ ...event, id: event.id ?? `${this.#idPrefix}-${++this.#count}` }, asJson);
    return new Promise((resolve, reject) => {
      const request = { text, reject, resolve };
      if (event.type === "state") request.resolve = (reply) => resolve(this.#latestState ?? reply);
      if (this.#state === "connected") this.#write(request);
      else if (this.#state === "connecting") this.#unsent.push(request);
      else reject(new Error(this.#fault));
    });
  }

  close() {
    this.#socket.close();
    this.#state = "closed";
    this.#rejectAll("The element was removed, or given another stage, before the stage answered.");
  }

  /** @param {Request} request */
  #write(request) {
    this.#unanswered.push(request);
    this.#socket.sendText(request.text);
  }

  /** @param {{ type: string, message?: string, line?: number }} message */
  #receive(message) {
    if (message.type === "state") {
      this.#latestState = message;
      if (this.#state !== "connected") this.#begin();
    } else if (message.type === "ok") this.#unanswered.shift()?.resolve(message);
    else if (message.type !== "error") this.#listeners.onNotice(message);
    else if (message.line) this.#unanswered.shift()?.reject(new Error(message.message));
    else this.#isTokenWrong = true; // The stage is about to disconnect.
  }

  /** The first state proves that the token was right. */
  #begin() {
    this.#socket.resetWait();
    this.#state = "connected";
    for (const request of this.#unsent.splice(0)) this.#write(request);
    this.#listeners.onState("connected", "");
  }

  /** @param {number} code */
  async #lost(code) {
    const [hadOpened, wasTokenWrong] = [this.#hasOpened, this.#isTokenWrong];
    [this.#hasOpened, this.#isTokenWrong] = [false, false];
    const stage = `The stage at ${this.#base}`;
    if (wasTokenWrong) this.#fail("refused", `${stage} needs its token, which is missing or wrong.`);
    else if (code === TOO_BIG) this.#fail("disconnected", `${stage} hung up, because an event was too large.`);
    else if (hadOpened) this.#fail("disconnected", `${stage} has gone.`);
    else {
      const refusal = await refusalBy(this.#base);
      if (this.#hasOpened || this.#state === "closed") return;
      this.#fail(refusal ? "refused" : "disconnected", refusal || `${stage} cannot be reached.`);
    }
  }

  /** @type {(state: State, fault: string) => void} */
  #fail(state, fault) {
    [this.#state, this.#fault] = [state, fault];
    this.#rejectAll(fault);
    this.#listeners.onState(state, fault);
  }

  /** @param {string} fault */
  #rejectAll(fault) {
    for (const { reject } of [...this.#unanswered.splice(0), ...this.#unsent.splice(0)]) reject(new Error(fault));
  }
}

/**
 * A browser never says why a socket failed, but a stage that refuses this page says why at its script's address.
 * @param {URL} base
 */
function refusalBy(base) {
  const asking = new AbortController();
  setTimeout(() => asking.abort(), ASKING_MS);
  return fetch(new URL("greenroom-stage.js", base), { signal: asking.signal })
    .then((response) => (response.status === FORBIDDEN ? response.text() : ""))
    .catch(() => "");
}

/**
 * Left alone, JSON would write NaN as null, which means the default, and bytes as an empty object.
 * @type {(key: string, value: unknown) => unknown}
 */
function asJson(key, value) {
  if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError(`${key}: ${value} cannot be sent.`);
  if (value instanceof ArrayBuffer) return base64(new Uint8Array(value));
  return value instanceof Uint8Array ? base64(value) : value;
}

/** @param {Uint8Array} bytes */
function base64(bytes) {
  let text = "";
  for (let start = 0; start < bytes.length; start += BYTES_AT_ONCE) {
    text += String.fromCharCode(...bytes.subarray(start, start + BYTES_AT_ONCE));
  }
  return btoa(text);
}
