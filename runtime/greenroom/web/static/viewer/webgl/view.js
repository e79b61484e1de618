// The stage in three dimensions: a canvas, with names and speech over it.

import { html, setAttributes } from "../elements.js";
import { Tags } from "../overlay/name_tags.js";
import { Spotter } from "../overlay/screen_positions.js";
import { Speech } from "../overlay/speech.js";
import { Assets } from "../stream/assets.js";
import { Painter } from "./painter.js";

/**
 * @import { Crowd } from "../stream/crowd.js"
 * @import { Detail, Frame, Size, View } from "../types.js"
 */

const MOST_PIXELS = { full: 3840 * 2160, light: 1280 * 720 };
const MOST_CONTEXTS = 12; // A browser keeps 16, and takes the oldest away for each one more.
let contexts = 0;

export function hasSpareContext() {
  return contexts < MOST_CONTEXTS;
}

/**
 * @typedef {object} Setting
 * @property {URL} base
 * @property {string} token
 * @property {boolean} transparent
 * @property {Crowd} crowd
 * @property {() => void} redraw Called when something has arrived.
 * @property {() => void} fail Called when it can draw no longer.
 * @property {() => void} recover Called when a new view could draw again.
 */

/**
 * @param {Detail} detail
 * @param {Setting} setting
 * @returns {View | undefined}
 */
export function webglView(detail, { base, token, transparent, crowd, redraw, fail, recover }) {
  const canvas = html("canvas", "layer");
  const gl = canvas.getContext("webgl2", { antialias: detail === "full" });
  if (!gl) return undefined;
  contexts += 1;
  const assets = new Assets(base, token, redraw, (error) => {
    console.warn("Greenroom cannot draw the stage here:", error);
    fail();
  });
  const painter = new Painter(gl, assets, transparent, crowd);
  const [spotter, tags, speech] = [new Spotter(), new Tags(), new Speech()];
  const element = html("div", "layer", canvas, tags.element, speech.element);
  /** @param {Event} event */
  const lost = (event) => {
    event.preventDefault(); // Without this, the browser never gives it back.
    fail();
  };
  canvas.addEventListener("webglcontextlost", lost);
  canvas.addEventListener("webglcontextrestored", recover);

  /** @type {(frame: Frame, size: Size) => boolean} */
  function show(frame, size) {
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS[detail] / size.width / size.height));
    const { cast, moods, title } = frame.description;
    setAttributes(canvas, {
      width: Math.round(size.width * density),
      height: Math.round(size.height * density),
      role: "img",
      "aria-label": [title, ...cast.map(({ label }, row) => `${label}: ${moods[row].word}`)].filter(Boolean).join(". "),
    });
    const sightings = spotter.spot(painter.paint(frame, size.width / size.height), frame.camera, size);
    speech.show(frame, sightings, tags.show(sightings, size), size);
    return assets.endFrame();
  }

  const close = () => {
    contexts -= 1;
    element.remove();
    assets.endFrame(); // Nothing was asked for, so everything is freed.
    if (gl.isContextLost()) return;
    canvas.removeEventListener("webglcontextlost", lost);
    gl.getExtension("WEBGL_lose_context")?.loseContext(); // A page may hold only a few.
  };
  return { detail, element, show, close };
}
