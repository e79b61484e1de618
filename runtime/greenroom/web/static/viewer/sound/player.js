// Plays the blocks of sound that the stage sends. Every block is placed by one offset between the stage's samples and
// the loudspeaker's, so blocks meet exactly. The picture follows the sound, which is never stretched to follow it.

/**
 * @import { SoundBlock } from "../messages.js"
 * @import { Frame } from "../types.js"
 * @typedef {{ volume: GainNode, end: number }} Line `end` is the stage's sample after the last that has come.
 */

export const RATE = 24000;
const LEAST_DELAY = 0.12; // seconds by which the sound is heard after the stage's time
const IN_HAND = 0.08; // seconds that a block may come later than the frames usually do
const STARTING = 0.02; // seconds that the browser needs to begin a block
// A short first block means sound that comes no faster than it is spoken, so it waits a little for the next.
const [SHORT_BLOCK, SPARE] = [0.4, 0.1];
const MOST_LATE = 0.6; // seconds for which the picture waits for late sound, rather than skip some
const MOST_EARLY = 0.25; // seconds by which the sound may outrun the picture before it is moved
const FADE = 0.004; // a time constant in seconds. A sudden stop would click.
const FADED_MS = 1000;
const RECENT_FRAMES = 20;

export class SoundPlayer {
  #context;
  /** @type {Map<string, Line>} */
  #lines = new Map();
  /** @type {number[]} For each recent frame, the stage's time less the page's. The greatest was delayed least. */
  #leads = [];
  #stageTime = 0;
  #offset = 0; // the context's samples less the stage's
  #until = 0; // the context's time at which all that has been begun is over

  /** @param {AudioContext} context At RATE. */
  constructor(context) {
    this.#context = context;
  }

  /**
   * @param {Frame} frame
   * @param {number} now Seconds on the page's clock.
   */
  follow({ time, description }, now) {
    const earlier = time > this.#stageTime ? this.#leads.slice(-RECENT_FRAMES) : [];
    this.#leads = description.paused ? [] : [...earlier, time - now];
    this.#stageTime = time;
    for (const [name, line] of this.#lines) {
      if (description.sounding.includes(name)) continue;
      // A line that ran its course is still being heard, as the page is a little behind.
      this.#end(name, line, line.end / RATE > time || description.paused);
    }
  }

  /**
   * @param {SoundBlock} block
   * @param {number} now
   */
  add({ line: name, first, samples }, now) {
    const context = this.#context;
    if (this.#leads.length === 0) return;
    const line = this.#lines.get(name) ?? this.#begin(name);
    const buffer = decode(samples);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(line.volume);
    const soonest = Math.ceil((context.currentTime + context.baseLatency + STARTING) * RATE);
    const timely = this.#timelyOffset(now);
    if (this.#until <= context.currentTime) {
      const spare = buffer.duration < SHORT_BLOCK ? SPARE * RATE : 0;
      const isTooLate = soonest - first - timely > MOST_LATE * RATE;
      this.#offset = (isTooLate ? timely : Math.max(timely, soonest - first)) + spare;
    } else if (timely - this.#offset > MOST_EARLY * RATE) {
      this.#offset = timely; // The stage has stood still for a while.
    }
    const end = first + buffer.length;
    // One that follows on from the last must not be moved, however little time is left.
    const earliest = first === line.end ? Math.ceil(context.currentTime * RATE) : soonest;
    const start = Math.max(first + this.#offset, earliest);
    line.end = end;
    if (start >= end + this.#offset) return;
    source.start(start / RATE, (start - first - this.#offset) / RATE);
    this.#until = Math.max(this.#until, (end + this.#offset) / RATE);
  }

  /**
   * The stage's time in what is being heard, or undefined in a silence.
   * @param {number} now
   */
  heard(now) {
    const output = this.#output(now);
    return output < this.#until ? output - this.#offset / RATE : undefined;
  }

  stop() {
    for (const [name, line] of this.#lines) this.#end(name, line, true);
    [this.#leads, this.#until] = [[], 0];
  }

  /** @param {string} name */
  #begin(name) {
    const line = { volume: new GainNode(this.#context), end: -1 };
    line.volume.connect(this.#context.destination);
    this.#lines.set(name, line);
    return line;
  }

  /**
   * @param {string} name
   * @param {Line} line
   * @param {boolean} isCutOff
   */
  #end(name, { volume, end }, isCutOff) {
    const now = this.#context.currentTime;
    this.#lines.delete(name);
    if (isCutOff) {
      volume.gain.setTargetAtTime(0, now, FADE);
      this.#until = Math.max(now, ...[...this.#lines.values()].map((each) => (each.end + this.#offset) / RATE));
    }
    const left = isCutOff ? 0 : Math.max((end + this.#offset) / RATE - now, 0);
    setTimeout(() => volume.disconnect(), 1000 * left + FADED_MS);
  }

  /**
   * The offset at which the sound is as far behind the stage as the network and the loudspeaker need.
   * @param {number} now
   */
  #timelyOffset(now) {
    const output = this.#output(now);
    const delay = Math.max(LEAST_DELAY, this.#context.currentTime - output + IN_HAND);
    return Math.round((output - (now + Math.max(...this.#leads) - delay)) * RATE);
  }

  /**
   * The context's time in what is leaving the loudspeaker.
   * @param {number} now
   */
  #output(now) {
    const { contextTime, performanceTime } = this.#context.getOutputTimestamp();
    const { currentTime, baseLatency } = this.#context;
    if (!contextTime || !performanceTime) return currentTime - baseLatency; // It has only just started.
    return Math.min(contextTime + now - performanceTime / 1000, currentTime);
  }
}

/** @param {string} samples */
function decode(samples) {
  const bytes = atob(samples);
  const buffer = new AudioBuffer({ length: bytes.length / 2, sampleRate: RATE });
  const channel = buffer.getChannelData(0);
  for (let index = 0; index < channel.length; index++) {
    channel[index] = (((bytes.charCodeAt(2 * index + 1) << 24) >> 16) | bytes.charCodeAt(2 * index)) / 0x8000;
  }
  return buffer;
}
