// One replay on the server, and where it has got to.
import { redraw } from "../screen.js";

/**
 * @import { DirectorRequests } from "../../shared/requests.js"
 * @import { Connection } from "../connection.js"
 * @import { Debrief } from "../types.js"
 * @typedef {Omit<DirectorRequests["debrief"], "class">} Wanted
 */

const SEEK_EVERY_MS = 150;

export class Replay {
  /** @type {Wanted | undefined} */
  wanted;
  /** @type {Debrief | undefined} */
  debrief;
  fault = "";
  revising = false; // A line has changed, and the stage may still show it.
  time = 0;
  playing = false;
  speed = 1;
  #seeking = 0;
  #inStep = ""; // the two replays that last were put in step

  /** @param {Connection<unknown, any>} connection */
  constructor(connection) {
    /** @type {Connection<unknown, Pick<DirectorRequests, "debrief" | "steer" | "close">>} */
    this.connection = connection;
    connection.on("replay", ({ replay, time, playing }) => {
      if (replay === this.debrief?.replay && !this.#seeking) [this.time, this.playing] = [time, playing];
    });
    connection.on("revising", ({ replay, line }) => {
      if (!this.debrief || replay !== this.debrief.replay) return;
      const kept = this.debrief.lines.filter(({ id }) => id !== line);
      [this.debrief, this.revising] = [{ ...this.debrief, lines: kept }, true];
    });
    connection.on("revised", (debrief) => {
      if (debrief.replay !== this.debrief?.replay) return;
      if (debrief.fault) this.#release(debrief);
      [this.debrief, this.fault, this.revising] = [debrief.fault ? undefined : debrief, debrief.fault ?? "", false];
    });
    // A replay goes with the socket that asked for it.
    connection.on("online", () => this.wanted && this.load(this.wanted, this.time));
  }

  /**
   * @param {Wanted} wanted
   * @param {number} [time]
   */
  async load(wanted, time = 0) {
    this.close();
    const asked = { ...wanted };
    [this.wanted, this.time] = [asked, time];
    try {
      const answer = await this.connection.request("debrief", asked);
      if (this.wanted !== asked) this.#release(answer);
      else this.debrief = answer;
      if (this.wanted === asked && (time || this.speed !== 1)) this.seek(time);
    } catch (refusal) {
      if (this.wanted === asked) this.fault = /** @type {Error} */ (refusal).message;
    }
    redraw();
  }

  close() {
    this.#release(this.debrief);
    [this.wanted, this.debrief, this.fault, this.playing, this.revising] = [undefined, undefined, "", false, false];
    redraw();
  }

  /**
   * Call it as often as you like. The server is told once that both are ready, and again if either is opened anew.
   * @param {Replay} other
   */
  keepInStep(other) {
    this.speed = other.speed;
    const [replay, beside] = [this.debrief?.replay, other.debrief?.replay];
    if (!replay || !beside || this.#inStep === `${replay} ${beside}`) return;
    this.#inStep = `${replay} ${beside}`;
    this.connection.request("steer", { replay, beside }).catch(() => {}); // One of them has been closed.
  }

  /** @param {boolean} playing */
  play(playing) {
    const isOver = playing && this.time >= (this.debrief?.duration ?? 0) - 0.1;
    this.playing = playing;
    this.#steer({ playing, ...(isOver && { time: 0 }) });
  }

  /** @param {number} speed */
  hurry(speed) {
    this.speed = speed;
    this.#steer({});
  }

  /**
   * A drag sends a few of its positions, and always its last.
   * @param {number} time
   */
  seek(time) {
    this.time = Math.min(Math.max(time, 0), this.debrief?.duration ?? 0);
    this.#seeking ||= setTimeout(() => {
      this.#seeking = 0;
      this.#steer({ time: this.time });
    }, SEEK_EVERY_MS);
    redraw();
  }

  /** @param {Omit<DirectorRequests["steer"], "replay">} fields */
  #steer(fields) {
    if (this.debrief) this.connection.ask("steer", { replay: this.debrief.replay, speed: this.speed, ...fields });
  }

  /** @param {Debrief | undefined} debrief */
  #release(debrief) {
    if (debrief) this.connection.request("close", { replay: debrief.replay }).catch(() => {});
  }
}
