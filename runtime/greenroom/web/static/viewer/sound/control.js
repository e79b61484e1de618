// Whether the page plays sound, and the button that turns it on and off. Nothing shows until a line has sound.
import { html, setText, svg } from "../elements.js";
import { RATE, SoundPlayer } from "./player.js";

/** @import { Frame } from "../types.js" */

const LABELS = { blocked: "Turn on sound", muted: "Turn on sound", on: "Mute" };
const ASKING = "The characters are speaking. Use the button to turn on sound.";
const ALLOWING_MS = 300; // A browser that allows sound has started it by then.

export class SoundControl {
  /** @type {SoundPlayer | undefined} It is there while sound is on. */
  player;
  #label = html("span", "");
  #button = html("button", "", loudspeaker(), this.#label);
  #announcement = html("span", "announcement");
  element = html("div", "sound", this.#button, this.#announcement);
  /** @type {AudioContext | undefined} */
  #context;
  #muted;
  #onChange;
  #timer = 0;

  /**
   * @param {boolean} muted
   * @param {(hears: boolean) => void} onChange
   */
  constructor(muted, onChange) {
    this.#muted = muted;
    this.#onChange = onChange;
    this.#button.hidden = true;
    this.#announcement.setAttribute("aria-live", "polite");
    this.#button.addEventListener("click", () => this.mute(Boolean(this.player)));
  }

  get muted() {
    return this.#muted;
  }

  /**
   * @param {Frame} frame
   * @param {number} now Seconds on the page's clock.
   */
  follow(frame, now) {
    if (!this.#timer && frame.description.sounding.length > 0) {
      this.#timer = setTimeout(() => this.#update(), ALLOWING_MS);
      if (!this.#muted) this.#open();
    }
    this.player?.follow(frame, now);
  }

  /**
   * A browser lets this turn sound on only once someone has clicked on the page.
   * @param {boolean} muted
   */
  mute(muted) {
    this.#muted = muted;
    if (!muted) this.#open();
    if (this.#timer) this.#update();
  }

  close() {
    clearTimeout(this.#timer);
    this.#context?.close();
  }

  #open() {
    if (!this.#context) {
      this.#context = new AudioContext({ sampleRate: RATE });
      this.#context.addEventListener("statechange", () => this.#timer && this.#update());
    }
    this.#context.resume().catch(() => {}); // It fails only if the viewer has closed meanwhile.
    if (this.#context.state === "running") this.#update();
  }

  #update() {
    const context = this.#context;
    const state = this.#muted ? "muted" : context?.state === "running" ? "on" : "blocked";
    if ((state === "on") !== Boolean(this.player)) {
      this.player?.stop();
      this.player = context && state === "on" ? new SoundPlayer(context) : undefined;
      this.#onChange(state === "on");
    }
    this.#button.hidden = !this.#timer;
    this.element.dataset.sound = state;
    this.#button.title = LABELS[state];
    setText(this.#label, LABELS[state]);
    setText(this.#announcement, state === "blocked" ? ASKING : "");
  }
}

function loudspeaker() {
  return svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { class: "cone", d: "M3 9.5v5h4l5 4v-13l-5 4z" }),
    svg("path", { class: "waves", d: "M15.5 9a4.5 4.5 0 0 1 0 6M18.3 6a9 9 0 0 1 0 12" }),
    svg("path", { class: "cross", d: "M16 9.5l5 5M21 9.5l-5 5" }),
  );
}
