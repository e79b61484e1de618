// The stage, inside any element of a page.

import { html, setAttributes, setText } from "./elements.js";
import { flatView } from "./flat/view.js";
import { CrowdPanel } from "./overlay/crowd_panel.js";
import { Reasons } from "./overlay/reasons.js";
import { SoundControl } from "./sound/control.js";
import { Connection } from "./stream/connection.js";
import { Crowd } from "./stream/crowd.js";
import { Playhead } from "./stream/playhead.js";
import { addStyles } from "./styles.js";
import { findRenderer } from "./webgl/gl.js";
import { hasSpareContext, webglView } from "./webgl/view.js";

/**
 * @import { SoundBlock } from "./messages.js"
 * @import { Trouble } from "./stream/connection.js"
 * @import { Frame, View } from "./types.js"
 */

/**
 * @typedef {object} Options
 * @property {string | URL} [base] The stage's address, ending in a slash. It may be relative to the page's.
 * @property {string} [token]
 * @property {boolean} [transparent] With no set, no background and no notices.
 * @property {string | null} [quality] "full", "light" or "flat". By default, what suits the machine.
 * @property {boolean} [muted] Whether it starts with the sound off.
 * @property {boolean} [embedded] Whether it is a guest in another's page, with no button to ask why.
 * @property {(title: string) => void} [onTitle]
 */

/**
 * @typedef {object} Viewer
 * @property {() => void} close
 * @property {(muted: boolean) => void} mute
 * @property {() => boolean} isMuted
 * @property {(inSight: boolean) => void} setInSight Out of sight it draws nothing, but its sound goes on.
 */

const NOTICES = {
  connecting: "Connecting…",
  loading: "Setting the stage…",
  live: "",
  paused: "Paused",
  reconnecting: "Lost the stage. Trying again…",
  refused: "This stage needs its token. Open the whole address that it printed.",
  outdated: "Greenroom was updated. Reload this page.",
};
const NARROW_PIXELS = 560;
const SOFTWARE_REST_MS = 45; // between frames, where drawing takes the processor from everything else

/**
 * The viewer fills `element`, so give that a size. It brings its own styles, and reconnects by itself. Its own element
 * has `data-state`, a key of NOTICES, and `data-view`: "full", "light" or "flat".
 * @param {HTMLElement} element
 * @param {Options} [options]
 * @returns {Viewer}
 */
export function mountViewer(element, options = {}) {
  const { base = "./", token = "", transparent = false, muted = false, embedded = false, quality, onTitle } = options;
  const address = new URL(base, document.baseURI);
  const host = element.appendChild(html("div", "greenroom-viewer"));
  const notice = html("p", "notice");
  notice.setAttribute("role", "status");
  const crowd = new Crowd();
  const crowdPanel = new CrowdPanel(crowd, refresh);
  const reasons = new Reasons();
  const sound = new SoundControl(muted, (hears) => connection.hear(hears));
  const root = html("div", transparent ? "viewer transparent" : "viewer");
  root.classList.toggle("embedded", embedded);
  root.append(crowdPanel.element, reasons.element, sound.element, notice);
  const shadow = host.attachShadow({ mode: "open" });

  const renderer = quality === "flat" ? undefined : findRenderer();
  const playhead = new Playhead();
  let size = { width: 0, height: 0 };
  /** @type {Trouble | "connecting" | undefined} */
  let trouble = "connecting";
  /** @type {Frame | undefined} */
  let drawn;
  /** @type {View | undefined} */
  let view;
  let wantsContext = false; // It is flat only until another viewer closes.
  let inSight = true;
  let [complete, drawnAt, request, closed] = [false, 0, 0, false];

  /** @param {Frame} frame */
  const receive = (frame) => {
    trouble = undefined;
    playhead.add(frame, performance.now() / 1000);
    sound.follow(frame, performance.now() / 1000);
  };
  /** @param {SoundBlock} block */
  const play = (block) => sound.player?.add(block, performance.now() / 1000);
  const connection = new Connection(address, token, receive, play, (found) => {
    if (trouble !== "connecting" || found !== "reconnecting") trouble = found; // It cannot lose what it never had.
    sound.player?.stop();
  });

  function refresh() {
    drawn = undefined;
    connection.need(size.width / size.height || 1, view?.detail ?? null);
  }

  /** @param {View} next */
  function use(next) {
    view?.close();
    view = next;
    host.dataset.view = next.detail ?? "flat";
    root.prepend(next.element);
    refresh();
  }

  function useBest() {
    if (closed) return;
    const detail = quality === "full" || (quality !== "light" && renderer === "hardware") ? "full" : "light";
    const setting = {
      base: address,
      token,
      transparent,
      crowd,
      redraw: refresh,
      fail: () => use(flatView()),
      recover: useBest,
    };
    wantsContext = Boolean(renderer) && !hasSpareContext();
    use((renderer && !wantsContext && webglView(detail, setting)) || flatView());
  }

  function dropView() {
    view?.close();
    [view, complete] = [undefined, false];
    delete host.dataset.view;
  }

  function draw() {
    request = requestAnimationFrame(draw);
    const now = performance.now();
    if (!inSight) {
      if (view?.detail && !hasSpareContext()) dropView(); // One that is in sight may need its context.
      return;
    }
    if (!view || (wantsContext && hasSpareContext())) useBest();
    if (renderer === "software" && now - drawnAt < SOFTWARE_REST_MS) return;
    const frame = playhead.frame(now / 1000, sound.player?.heard(now / 1000));
    if (view && frame && frame !== drawn && size.width > 0) {
      if (frame.description.title !== drawn?.description.title) onTitle?.(frame.description.title);
      [drawn, drawnAt] = [frame, now];
      crowd.follow(frame);
      crowdPanel.show(!view.detail);
      if (!embedded) reasons.show(frame.description);
      root.classList.toggle("with-reasons", !reasons.element.hidden);
      root.classList.toggle("with-cast-and-crowd", frame.description.cast.length > 0 && !crowdPanel.element.hidden);
      complete = view.show(frame, size);
    }
    const state = trouble ?? (complete ? (frame?.description.paused ? "paused" : "live") : "loading");
    setAttributes(host, { "data-state": state });
    setText(notice, NOTICES[state]);
  }

  const resizing = new ResizeObserver(([{ contentRect }]) => {
    size = contentRect.width >= 1 && contentRect.height >= 1 ? contentRect : { width: 0, height: 0 };
    root.style.setProperty("--viewer-width", `${size.width}px`);
    root.style.setProperty("--viewer-height", `${size.height}px`);
    root.classList.toggle("narrow", size.width < NARROW_PIXELS);
    refresh();
  });
  // Nothing can be measured until the styles are here.
  addStyles(shadow).then(() => {
    if (!closed) resizing.observe(shadow.appendChild(root));
  });
  if (embedded)
    request = requestAnimationFrame(draw); // It may yet be told that it is out of sight.
  else draw();
  return {
    mute: (isMuted) => sound.mute(isMuted),
    isMuted: () => sound.muted,
    setInSight(isInSight) {
      inSight = isInSight;
    },
    close() {
      closed = true;
      cancelAnimationFrame(request);
      resizing.disconnect();
      connection.close();
      sound.close();
      view?.close();
      host.remove();
    },
  };
}
