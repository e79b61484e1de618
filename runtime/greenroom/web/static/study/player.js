// One video, played whole from memory with no controls, and a record of how well it played.
import { complain, redraw } from "../classroom/screen.js";
import { control } from "../classroom/widgets.js";
import { h } from "../shared/dom.js";

/**
 * @import { Draft } from "./draft.js"
 * @typedef {{ blob: Blob, milliseconds: number }} Loaded
 */

const STALL_MS = 300; // Browsers may report a playing video's time only four times a second.
const LOOK_MS = 40;
const CANNOT_PLAY = "This browser cannot play the video. Please reload the page, or open the study in another browser.";

export class Player {
  /** @type {"loading" | "ready" | "playing" | "paused" | "closed"} */
  state = "loading";
  #draft;
  #ended;
  #address = "";
  #shape = 16 / 9;
  #dropped = 0;
  /** @type {number | undefined} */
  #watching;

  /**
   * @param {Promise<Loaded>} loading
   * @param {Draft} draft
   * @param {() => void} ended
   */
  constructor(loading, draft, ended) {
    this.#draft = draft;
    this.#ended = ended;
    loading.then(
      ({ blob, milliseconds }) => {
        if (this.state === "closed") return;
        [this.#address, this.state] = [URL.createObjectURL(blob), "ready"];
        draft.viewing.load_ms ??= Math.round(milliseconds);
        redraw();
      },
      () => {}, // Whoever asked for it deals with a refusal.
    );
  }

  close() {
    this.state = "closed";
    clearInterval(this.#watching);
    URL.revokeObjectURL(this.#address);
  }

  pause() {
    if (this.state === "playing") video()?.pause();
  }

  /** The picture is hidden except while it plays, so that everyone sees it for the same time. */
  view() {
    const words = { loading: "Loading the video…", paused: "Continue the video" }[/** @type {string} */ (this.state)];
    const isPlaying = this.state === "playing";
    const play = control(words ?? "Play the video", this.state !== "loading", () => this.#play(), {
      class: "primary big",
      "data-focus": "",
    });
    const picture = h("video", {
      src: this.#address || null,
      preload: "auto",
      playsinline: "",
      disablepictureinpicture: "",
      disableremoteplayback: "",
      tabindex: -1,
      "aria-label": "The video",
      oncontextmenu: (event) => event.preventDefault(),
      onloadedmetadata: ({ target }) => {
        [this.#shape, this.#dropped] = [target.videoWidth / target.videoHeight || this.#shape, 0];
        redraw();
      },
      onpause: ({ target }) => target.ended || this.#stopped(target),
      onended: ({ target }) => this.#stopped(target),
      onerror: () => this.state === "closed" || complain(CANNOT_PLAY),
    });
    return h("div.player", { "--shape": this.#shape, "data-state": this.state }, picture, !isPlaying && play);
  }

  #play() {
    const element = video();
    if (!element) return;
    this.#draft.add("plays", this.state === "ready" ? 1 : 0);
    for (const count of ["stalls", "stall_ms", "pauses"]) this.#draft.add(count, 0);
    this.state = "playing";
    element.play().then(
      () => this.state === "playing" && this.#watchForStalls(element),
      () => this.#stopped(element),
    );
    redraw();
  }

  /**
   * By its clock, as a browser has no event for most of the reasons why a picture freezes.
   * @param {HTMLVideoElement} element
   */
  #watchForStalls(element) {
    let [time, movedAt, countedUntil] = [element.currentTime, performance.now(), 0];
    clearInterval(this.#watching);
    this.#watching = setInterval(() => {
      const now = performance.now();
      if (element.currentTime !== time) [time, movedAt, countedUntil] = [element.currentTime, now, 0];
      else if (now - movedAt > STALL_MS && !element.paused) {
        if (!countedUntil) this.#draft.add("stalls");
        this.#draft.add("stall_ms", now - (countedUntil || movedAt));
        countedUntil = now;
      }
    }, LOOK_MS);
  }

  /** @param {HTMLVideoElement} element */
  #stopped(element) {
    if (this.state !== "playing" && !(this.state === "paused" && element.ended)) return;
    clearInterval(this.#watching);
    const dropped = element.getVideoPlaybackQuality?.().droppedVideoFrames;
    if (dropped !== undefined) this.#draft.add("dropped_frames", Math.max(dropped - this.#dropped, 0));
    this.#dropped = dropped ?? 0;
    this.#draft.viewing.video_width = Math.round(Math.min(element.clientWidth, element.clientHeight * this.#shape));
    this.state = element.ended ? "ready" : "paused";
    if (element.ended) this.#ended();
    else this.#draft.add("pauses");
    redraw();
  }
}

function video() {
  return document.querySelector("video");
}
