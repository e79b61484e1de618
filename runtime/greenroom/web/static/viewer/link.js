// The connection to the stage. It comes back by itself.
import { decodeFrame } from "./frames.js";

/** @import { Description, Detail, Frame } from "./types.js" */
/** @typedef {"reconnecting" | "refused" | "outdated"} Trouble */

const FORMAT = 1;
const WRONG_TOKEN = 4401;
const REPORT_EVERY = 4; // frames
const SILENCE_MS = 8000; // A stage that is paused still sends a frame every second.
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [250, 3000];

export class Link {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {{ aspect: number, detail: Detail | null }} */
  #needs = { aspect: 16 / 9, detail: null };
  #seen = 0;
  #wait = FIRST_WAIT_MS;
  #timer = 0;
  #listening = new AbortController();

  /**
   * @param {URL} base
   * @param {string} token
   * @param {(frame: Frame) => void} onFrame
   * @param {(trouble: Trouble) => void} onTrouble
   */
  constructor(base, token, onFrame, onTrouble) {
    this.url = new URL("view", base).href.replace(/^http/, "ws");
    this.token = token;
    this.onFrame = onFrame;
    this.onTrouble = onTrouble;
    this.#connect();
  }

  /**
   * @param {number} aspect
   * @param {Detail | null} detail
   */
  need(aspect, detail) {
    this.#needs = { aspect, detail };
    this.#report();
  }

  close() {
    clearTimeout(this.#timer);
    this.#listening.abort();
    this.#socket?.close();
  }

  #connect() {
    const socket = new WebSocket(this.url);
    socket.binaryType = "arraybuffer";
    this.#socket = socket;
    this.#seen = 0;
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    let description = /** @type {Description} */ ({});
    /** @param {MessageEvent<string | ArrayBuffer>} message */
    const receive = ({ data }) => {
      this.#expectNews();
      if (typeof data === "string") description = { ...description, ...JSON.parse(data) };
      else if (description.rig.format !== FORMAT) this.#retry("outdated");
      else {
        this.#wait = FIRST_WAIT_MS;
        this.#seen += 1;
        // A hidden page stops reporting, so the stage stops sending.
        if (this.#seen % REPORT_EVERY === 0 && !document.hidden) this.#report();
        this.onFrame(decodeFrame(data, description));
      }
    };
    /** @param {CloseEvent} event */
    const closed = ({ code }) => this.#retry(code === WRONG_TOKEN ? "refused" : "reconnecting");
    const shown = () => {
      this.#expectNews();
      this.#report();
    };
    socket.addEventListener("open", () => this.#report(this.token), { signal });
    socket.addEventListener("message", receive, { signal });
    socket.addEventListener("close", closed, { signal });
    document.addEventListener("visibilitychange", shown, { signal });
    this.#expectNews();
  }

  /** @param {string} [token] */
  #report(token) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    this.#socket.send(JSON.stringify({ ...this.#needs, seen: this.#seen, token }));
  }

  // A network that goes away closes nothing, so silence must be noticed.
  #expectNews() {
    clearTimeout(this.#timer);
    if (!document.hidden) this.#timer = setTimeout(() => this.#retry("reconnecting"), SILENCE_MS);
  }

  /** @param {Trouble} trouble */
  #retry(trouble) {
    this.close();
    this.onTrouble(trouble);
    // By chance, so that a whole class does not come back at once.
    this.#timer = setTimeout(() => this.#connect(), this.#wait * (0.5 + Math.random()));
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
  }
}
