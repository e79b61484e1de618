// A room's stage. It is open only while it can be seen, so a page of many rooms stays light.
import "../embedding/element.js";
import { h } from "../shared/dom.js";

const QUALITY = new URLSearchParams(location.search).get("quality");
let token = "";

/** @param {string} own */
export function watchStagesWith(own) {
  token = own;
}

/**
 * @param {string | null} base
 * @param {string} label
 * @param {string} [quality]
 */
export function stage(base, label, quality) {
  if (!base) return h("div.no-stage");
  const src = new URL(base, document.baseURI).href;
  // The chat says all that it shows, and a screen reader should not hear it twice. Older browsers lack `inert`.
  const unheard = { inert: "", "aria-hidden": true };
  const element = h("greenroom-stage", { src, token, quality: QUALITY ?? quality, "view-only": "", ...unheard });
  return h("div.stage", { key: base, role: "img", "aria-label": label }, element);
}
