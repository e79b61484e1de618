// <greenroom-stage>, which is public: docs/guides/embedding.md describes it.
import { html, svg } from "../viewer/elements.js";
import { adopt, canAdopt } from "../viewer/styles.js";
import { mountViewer } from "../viewer/viewer.js";
import { EventLink } from "./event_link.js";

/**
 * @import { Viewer } from "../viewer/viewer.js"
 * @import { State } from "./event_link.js"
 * @typedef {{ base: URL, token: string }} Address
 */

const NAME = "greenroom-stage";
const OWN_STAGE = new URL("../../", import.meta.url);
const NEARLY_IN_SIGHT = "200px";
// They are not in a file, so that the element has its size before the page is first drawn. The svg gives that size.
const STYLES = `
  :host { display: block; contain: content; overflow: hidden; }
  :host([hidden]) { display: none; }
  :host([transparent]) { pointer-events: none; }
  svg { display: block; width: 100%; height: auto; max-height: 100%; }
  div { position: absolute; inset: 0; }
  p:empty { display: none; }
  p {
    all: initial;
    position: absolute; inset: 0; display: grid; place-content: center; padding: 1em; visibility: inherit;
    pointer-events: inherit; color: #fff; background: #1d3834; font: 14px / 1.4 system-ui, sans-serif;
    text-align: center; direction: ltr; overflow-wrap: anywhere;
  }
  :host([transparent]) p { opacity: 0; }`;

class StageElement extends HTMLElement {
  static observedAttributes = ["src", "token", "transparent", "muted", "quality", "view-only"];

  #frame = html("div", "");
  #refusal = html("p", "");
  #watching = new IntersectionObserver((entries) => this.#see(Boolean(entries.at(-1)?.isIntersecting)), {
    rootMargin: NEARLY_IN_SIGHT,
  });
  #inSight = false;
  #muted = false; // as the attribute or the button last left it
  /** @type {State} */
  #state = "closed";
  /** @type {Address | undefined} */
  #address;
  /** @type {EventLink | undefined} */
  #link;
  /** @type {Viewer | undefined} */
  #viewer;
  #linkedFor = "";
  #mountedFor = "";

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    if (canAdopt(shadow)) adopt(shadow, [STYLES]);
    else shadow.append(html("style", "", STYLES));
    this.#refusal.setAttribute("role", "alert");
    const sizer = svg("svg", { width: 640, height: 360, viewBox: "0 0 640 360", "aria-hidden": "true" });
    shadow.append(sizer, this.#frame, this.#refusal);
  }

  get connection() {
    return this.#state;
  }

  /**
   * Resolves with the stage's reply, and rejects with its error.
   * @param {Record<string, unknown>} event
   */
  async send(event) {
    this.#update();
    if (this.#link) return this.#link.send(event);
    const lack = this.isConnected ? "it is view-only" : "it is not in a page";
    throw new Error(this.#refusal.textContent || `This <${NAME}> cannot send events, because ${lack}.`);
  }

  connectedCallback() {
    this.#watching.observe(this);
    this.#updateSoon();
  }

  disconnectedCallback() {
    this.#watching.disconnect();
    this.#updateSoon();
  }

  /** @type {(name: string, before: string | null, now: string | null) => void} */
  attributeChangedCallback(name, before, now) {
    if (name === "muted" && (before === null) !== (now === null)) {
      this.#muted = now !== null;
      this.#viewer?.mute(this.#muted);
    }
    this.#updateSoon();
  }

  /** Not at once, so that a move keeps its sockets, and a new token never goes to the old stage. */
  #updateSoon() {
    queueMicrotask(() => this.#update());
  }

  /** @param {boolean} inSight */
  #see(inSight) {
    this.#inSight = inSight;
    this.#update();
  }

  #update() {
    const wanted = this.isConnected ? this.#values("src", "token", "view-only") : "";
    if (wanted !== this.#linkedFor) {
      this.#linkedFor = wanted;
      this.#connect();
    }
    this.#updateViewer();
  }

  /** @param {...string} names */
  #values(...names) {
    return JSON.stringify(names.map((name) => this.getAttribute(name)));
  }

  #connect() {
    this.#link?.close();
    [this.#link, this.#address] = [undefined, undefined];
    try {
      if (this.isConnected) this.#address = addressOf(this.getAttribute("src"), this.getAttribute("token"));
      if (this.#address && !this.hasAttribute("view-only")) {
        this.#link = new EventLink(this.#address.base, this.#address.token, {
          onNotice: (notice) => this.#raise("notice", notice),
          onState: (state, message) => this.#enter(state, message),
        });
      }
    } catch (error) {
      this.#enter("refused", /** @type {Error} */ (error).message);
      return;
    }
    this.#enter(this.#link ? "connecting" : "closed", "");
  }

  /** @type {(state: State, message: string) => void} */
  #enter(state, message) {
    const refusal = state === "refused" ? message : "";
    if (state === this.#state && refusal === this.#refusal.textContent) return;
    this.#state = state;
    this.#refusal.textContent = refusal;
    if (refusal) console.warn(`<${NAME}>: ${refusal}`);
    this.#updateViewer();
    this.#raise("connection", { state, message });
  }

  #updateViewer() {
    const isShown = this.#address && this.#state !== "refused" && (this.#link || this.#inSight);
    const wanted = isShown ? this.#linkedFor + this.#values("transparent", "quality") : "";
    if (wanted !== this.#mountedFor) {
      this.#mountedFor = wanted;
      this.#muted = this.#viewer?.isMuted() ?? this.#muted;
      this.#viewer?.close();
      const looks = { transparent: this.hasAttribute("transparent"), quality: this.getAttribute("quality") };
      const options = { ...this.#address, ...looks, muted: this.#muted, embedded: true };
      this.#viewer = isShown ? mountViewer(this.#frame, options) : undefined;
    }
    this.#viewer?.setInSight(this.#inSight);
  }

  /** @type {(type: string, detail: object) => void} */
  #raise(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
  }
}

/**
 * `src` may be the whole address that a stage printed, with its token.
 * @type {(src: string | null, token: string | null) => Address}
 */
function addressOf(src, token) {
  let url;
  try {
    url = src ? new URL(src, document.baseURI) : OWN_STAGE;
  } catch {}
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new Error(`src="${src}" is not the address of a stage's viewer; write it like http://127.0.0.1:7341/.`);
  }
  const base = new URL(url.origin + url.pathname.replace(/\/?$/, "/"));
  return { base, token: token ?? new URLSearchParams(url.hash.slice(1)).get("token") ?? "" };
}

// A page may load the script from each of several stages.
if (!customElements.get(NAME)) customElements.define(NAME, StageElement);
