// The viewer's socket to the stage: it reports what the page needs, and receives frames.
import { ReconnectingSocket } from "../../shared/socket.js";
import { decodeFrame } from "./frames.js";

/**
 * @import { ViewerReport } from "../../shared/requests.js"
 * @import { Description, SoundBlock } from "../messages.js"
 * @import { Detail, Frame } from "../types.js"
 */
/** @typedef {"reconnecting" | "refused" | "outdated"} Trouble */

const FORMAT = 4;
const WRONG_TOKEN = 4401;
const REPORT_EVERY = 4; // frames
const SILENCE_MS = 8000; // A stage that is paused still sends a frame every second.

export class Connection {
  #socket;
  /** @type {{ aspect: number, detail: Detail | null }} */
  #needs = { aspect: 16 / 9, detail: null };
  #seen = 0;
  #hears = false;
  #description = /** @type {Description} */ ({});
  /** @type {{ bytes: Uint8Array, frame: Frame } | undefined} */
  #latest;
  #onVisibilityChange = () => this.#report();

  /**
   * @param {URL} base
   * @param {string} token
   * @param {(frame: Frame) => void} onFrame
   * @param {(block: SoundBlock) => void} onSound
   * @param {(trouble: Trouble) => void} onTrouble
   */
  constructor(base, token, onFrame, onSound, onTrouble) {
    this.onFrame = onFrame;
    this.onSound = onSound;
    this.onTrouble = onTrouble;
    this.#socket = new ReconnectingSocket(new URL("view", base), {
      onOpen: () => {
        [this.#seen, this.#description] = [0, /** @type {Description} */ ({})];
        this.#report(token);
      },
      onMessage: (data) => this.#receive(data),
      onLost: (code) => onTrouble(code === WRONG_TOKEN ? "refused" : "reconnecting"),
      silenceMs: SILENCE_MS,
      silentWhenHidden: true,
    });
    document.addEventListener("visibilitychange", this.#onVisibilityChange);
  }

  /**
   * @param {number} aspect
   * @param {Detail | null} detail
   */
  need(aspect, detail) {
    this.#needs = { aspect, detail };
    this.#report();
  }

  /** @param {boolean} hears Whether to be sent sound. */
  hear(hears) {
    this.#hears = hears;
    this.#report();
  }

  close() {
    document.removeEventListener("visibilitychange", this.#onVisibilityChange);
    this.#socket.close();
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    if (typeof data === "string") {
      const parts = JSON.parse(data);
      if (parts.sound) this.onSound(parts.sound);
      else this.#description = { ...this.#description, ...parts };
    } else if (this.#description.rig.format !== FORMAT) {
      this.#socket.reconnect();
      this.onTrouble("outdated");
    } else {
      this.#socket.resetWait();
      this.#seen += 1;
      // A hidden page stops reporting, so the stage stops sending, unless it is being listened to.
      if (this.#seen % REPORT_EVERY === 0 && (this.#hears || !document.hidden)) this.#report();
      this.onFrame(this.#decode(data));
    }
  }

  /**
   * A paused stage repeats its frame. That gives the same object again, which the viewer does not draw twice.
   * @param {ArrayBuffer} data
   */
  #decode(data) {
    const [bytes, last] = [new Uint8Array(data), this.#latest];
    const isAlike = last?.frame.description === this.#description && last.bytes.length === bytes.length;
    if (isAlike && bytes.every((byte, index) => byte === last.bytes[index])) return last.frame;
    this.#latest = { bytes, frame: decodeFrame(data, this.#description) };
    return this.#latest.frame;
  }

  /** @param {string} [token] */
  #report(token) {
    /** @type {ViewerReport} */
    const report = { ...this.#needs, seen: this.#seen, hears: this.#hears, token };
    this.#socket.send(report);
  }
}
