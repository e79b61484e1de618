// Plays frames a little behind their arrival, so that an uneven network still gives even motion.
import { between } from "./frames.js";

/** @import { Frame } from "../types.js" */

const DELAY = 0.12; // seconds, or longer where frames are few
const [GAPS_BEHIND, LONGEST_GAP] = [1.5, 0.3];
const CATCHING_UP = 0.5; // seconds over which a drift is made up
const LOST = 0.6; // seconds of drift, past which it jumps
const MOST_FRAMES = 40;

export class Playhead {
  /** @type {Frame[]} */
  #frames = [];
  #arrived = 0;
  #time = 0;
  #looked = 0;
  #gap = 0; // between frames, lately

  /**
   * @param {Frame} frame
   * @param {number} now Seconds on the page's clock.
   */
  add(frame, now) {
    const newest = this.#frames.at(-1);
    if (!newest || frame.time < newest.time || frame.time > newest.time + 2 * LOST) {
      this.#frames = [];
      this.#time = frame.time;
    }
    if (newest && frame.time > newest.time) {
      this.#gap += (Math.min(frame.time - newest.time, LONGEST_GAP) - this.#gap) / 10;
    }
    if (frame.time === newest?.time) this.#frames.pop();
    else this.#arrived = now;
    this.#frames = [...this.#frames.slice(-MOST_FRAMES), frame];
  }

  /**
   * While the stage stands still, it gives the same object each time.
   * @param {number} now
   * @param {number} [heard] The stage's time in the sound that is being heard, which then sets the pace.
   * @returns {Frame | undefined}
   */
  frame(now, heard) {
    const frames = this.#frames;
    const elapsed = now - this.#looked;
    this.#looked = now;
    if (frames.length === 0) return undefined;
    const newest = frames[frames.length - 1];
    const delay = Math.max(DELAY, GAPS_BEHIND * this.#gap);
    const drift = newest.time + (now - this.#arrived) - delay - (this.#time + elapsed);
    const step = elapsed + drift * (Math.abs(drift) > LOST ? 1 : Math.min(elapsed / CATCHING_UP, 1));
    this.#time = Math.min(Math.max(heard ?? this.#time + step, this.#time), newest.time);
    while (frames.length > 1 && frames[1].time <= this.#time) frames.shift();
    return frames.length > 1 && this.#time > frames[0].time ? between(frames[0], frames[1], this.#time) : frames[0];
  }
}
