// Reads the crowd that web/viewer/crowd_reports.py sends, and finds where its people are between two reports.
import { clamp } from "../maths.js";

/**
 * @import { CrowdNow, CrowdDescription } from "../messages.js"
 * @import { Frame } from "../types.js"
 */

export const COLOURINGS = ["natural", "felt", "shown"];

const TOP = 2; // among a person's dyes
const STRIDE = 1.3; // metres in two steps
const LONGEST_GAP = 2; // seconds between reports that still belong to one walk

/** @type {(text: string) => ArrayBuffer} */
const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)).buffer;

export class Crowd {
  colouring = COLOURINGS[0];
  /** @type {CrowdDescription | undefined} */
  description;
  /** @type {CrowdNow | undefined} */
  now;
  /** For each person who is drawn: the two records that crowd_sprite.vert.glsl describes. */
  records = new Float32Array();
  #dyes = new Uint32Array();
  #sizes = new Uint8Array();
  #uniformed = new Uint8Array();
  #shades = new Uint8Array();
  #from = new Uint16Array();
  #to = new Uint16Array();
  #walked = new Float32Array();
  #gap = 1;

  get drawn() {
    return this.records.length / 8;
  }

  /** @param {Frame} frame */
  follow({ description: { crowd, crowdNow }, time }) {
    if (!crowd || !crowdNow) {
      [this.description, this.now, this.records] = [undefined, undefined, new Float32Array()];
      return;
    }
    if (crowd !== this.description) this.#dress(crowd);
    if (crowdNow !== this.now) this.#move(crowdNow);
    const share = clamp((time - crowdNow.time) / this.#gap, 0, 1);
    const side = COLOURINGS.indexOf(this.colouring) - 1;
    const { records } = this;
    for (let person = 0; person < this.drawn; person++) {
      let [step, speed] = [0, 0];
      for (const axis of [0, 1]) {
        const [from, to] = [this.#from[2 * person + axis], this.#to[2 * person + axis]];
        const place = ((from + (to - from) * share) / 0xffff - 0.5) * crowd.area[axis] + crowd.centre[axis];
        step = Math.hypot(step, place - records[8 * person + axis]);
        speed = Math.hypot(speed, (((to - from) / 0xffff) * crowd.area[axis]) / this.#gap);
        records[8 * person + axis] = place;
      }
      this.#walked[person] = (this.#walked[person] + step / STRIDE) % 1;
      records[8 * person + 2] = this.#sizes[person] / 100;
      const { smile } = this.#kind(crowd, person, 1);
      records[8 * person + 3] = 4 * smile + Math.sin(2 * Math.PI * this.#walked[person]) * Math.min(speed, 1);
      const own = this.#dyes.subarray(4 * person, 4 * person + 4);
      records.set(side < 0 ? own : crowd.shades[this.#shades[2 * person + side]], 8 * person + 4);
      const plain = side >= 0 && this.#kind(crowd, person, side).name === "neutral";
      if (plain && this.#uniformed[person]) records[8 * person + 4 + TOP] = own[TOP];
    }
  }

  /**
   * @param {CrowdDescription} crowd
   * @param {number} person
   * @param {number} side Felt, or shown.
   */
  #kind({ kinds, shades }, person, side) {
    return kinds[Math.floor((this.#shades[2 * person + side] * kinds.length) / shades.length)];
  }

  /** @param {CrowdDescription} crowd */
  #dress(crowd) {
    [this.description, this.now] = [crowd, undefined];
    [this.#dyes, this.#sizes] = [new Uint32Array(bytes(crowd.dyes)), new Uint8Array(bytes(crowd.sizes))];
    this.#uniformed = new Uint8Array(bytes(crowd.uniformed));
    [this.records, this.#walked] = [new Float32Array(8 * this.#sizes.length), new Float32Array(this.#sizes.length)];
  }

  /** @param {CrowdNow} now */
  #move(now) {
    const [places, gap] = [new Uint16Array(bytes(now.places)), now.time - (this.now?.time ?? now.time)];
    [this.#from, this.#gap] = gap > 0 && gap < LONGEST_GAP ? [this.#to, gap] : [places, 1];
    [this.#to, this.#shades, this.now] = [places, new Uint8Array(bytes(now.shades)), now];
  }
}
