// A live stage as an element. It draws only while it can be seen, so a page of many rooms stays light.
import { h } from "../shared/dom.js";
import { mountViewer } from "../viewer/viewer.js";

/** @import { Properties } from "../shared/dom.js" */

const QUALITY = new URLSearchParams(location.search).get("quality");
let token = "";

class StageElement extends HTMLElement {
  /** @type {{ close: () => void } | undefined} */
  #viewer;
  #frame = this.attachShadow({ mode: "open" }).appendChild(document.createElement("div"));
  #watching = new IntersectionObserver((entries) => this.#show(Boolean(entries.at(-1)?.isIntersecting)), {
    rootMargin: "100px",
  });

  connectedCallback() {
    this.#frame.style.height = "100%";
    // The chat says all that it shows, and a screen reader should not hear it twice. Older browsers lack `inert`.
    this.#frame.setAttribute("inert", "");
    this.#frame.setAttribute("aria-hidden", "true");
    this.#watching.observe(this);
  }

  disconnectedCallback() {
    this.#watching.disconnect();
    this.#show(false);
  }

  /** @param {boolean} seen */
  #show(seen) {
    if (seen === Boolean(this.#viewer)) return;
    this.#viewer?.close();
    const options = { base: this.dataset.base, token, quality: QUALITY ?? this.dataset.quality };
    this.#viewer = seen ? mountViewer(this.#frame, options) : undefined;
  }
}
customElements.define("greenroom-stage", StageElement);

/** @param {string} own */
export function watchStagesWith(own) {
  token = own;
}

/**
 * @param {string | null} base
 * @param {string} label
 * @param {Properties} [properties]
 */
export function stage(base, label, properties = {}) {
  if (!base) return h("div.no-stage");
  return h("greenroom-stage", { key: base, "data-base": base, role: "img", "aria-label": label, ...properties });
}
