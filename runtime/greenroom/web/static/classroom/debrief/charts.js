// The timeline of emotions, and who spoke how much.
import { h } from "../../shared/dom.js";
import { capital } from "../../shared/words.js";
import { count, feeling } from "../widgets.js";

/**
 * @import { Debrief, Span } from "../types.js"
 * @typedef {{ time: number, seek?: (time: number) => void }} Playhead
 */

export const FAMILIES = ["happiness", "love", "sadness", "fear", "anger", "confusion"];
const INTO_THE_MOMENT = 1; // seconds, so that a paused replay shows a line being said
const LETTER_WIDTH = 0.024; // of a lane, at its narrowest

/** @param {number} seconds */
export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/**
 * A time, which goes to that moment if it is given a way to.
 * @param {number} time
 * @param {(time: number) => void} [seek]
 */
export function timeButton(time, seek) {
  if (!seek) return h("span.clock", {}, clock(time));
  const onclick = (/** @type {any} */ { detail: clicks, target }) => {
    seek(time + INTO_THE_MOMENT);
    // Not for the keyboard, whose focus must stay in sight.
    const frame = target.closest(".card").querySelector(".frame") ?? document.querySelector(".frame");
    if (clicks) frame?.scrollIntoView({ block: "nearest" });
  };
  return h("button.small.quiet", { type: "button", onclick, "aria-label": `Go to ${clock(time)}` }, clock(time));
}

/** @param {number} share */
function percent(share) {
  return `${(100 * share).toFixed(2)}%`;
}

/**
 * A lane in words, for those who cannot see its colours.
 * @param {Span[]} spans
 */
function summary(spans) {
  /** @type {Map<string, number>} */
  const seconds = new Map();
  for (const { emotion, from, to } of spans) seconds.set(emotion, (seconds.get(emotion) ?? 0) + to - from);
  const longest = [...seconds].sort((one, other) => other[1] - one[1]).slice(0, 2);
  return longest.length ? `mostly ${longest.map(([emotion]) => feeling(emotion)).join(" and ")}` : "calm throughout";
}

/** @type {WeakMap<Debrief, ReturnType<typeof h>[]>} A long scene has many spans, and only the playhead moves. */
const lanesOf = new WeakMap();

/**
 * @param {Playhead} replay
 * @param {Debrief} debrief
 */
function lanes(replay, { timeline: rows, duration }) {
  const onclick = (/** @type {MouseEvent} */ { currentTarget, clientX }) => {
    const { left, width } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
    replay.seek?.((duration * (clientX - left)) / width);
  };
  return rows.map(({ name, spans }) => {
    const blocks = spans.map(({ from, to, emotion, family, intensity }) => {
      const place = { "--from": percent(from / duration), "--width": percent((to - from) / duration) };
      const title = `${clock(from)} ${feeling(emotion)}`;
      const words = (to - from) / duration >= LETTER_WIDTH * (feeling(emotion).length + 1) && feeling(emotion);
      return h(
        "span",
        { ...place, "--paleness": (0.55 * (1 - intensity)).toFixed(2), "data-family": family, title },
        words,
      );
    });
    return h(
      "li",
      {},
      h("p", {}, h("bdi.name", {}, name), h("small", {}, ` ${summary(spans)}`)),
      h("div.lane", { "aria-hidden": true, onclick }, blocks),
    );
  });
}

/**
 * @param {Playhead} replay
 * @param {Debrief} debrief
 */
export function timeline(replay, debrief) {
  if (!lanesOf.has(debrief)) lanesOf.set(debrief, lanes(replay, debrief));
  const key = FAMILIES.map((family) => h("span", { "data-family": family }, capital(family)));
  return h(
    "div.timeline",
    { key: "timeline", "--now": percent(replay.time / (debrief.duration || 1)) },
    h("ul", { "aria-label": "Emotions over time" }, lanesOf.get(debrief)),
    h("div.key", { "aria-hidden": true }, key),
  );
}

/** @param {Debrief} debrief */
export function speakers({ speakers: all, lines: said }) {
  const isAi = (/** @type {string} */ role) => said.every((line) => line.role !== role || line.by === "ai");
  const most = Math.max(...all.map(({ share }) => share)) || 1;
  const rows = all.map(({ role, name, lines, words, share }) =>
    h(
      "li",
      {},
      h("p", {}, h("bdi.name", {}, name), lines > 0 && isAi(role) && h("small", {}, " (AI)")),
      h("span.bar", { "--share": percent(share / most) }),
      h("span", {}, h("b", {}, ` ${Math.round(100 * share)}%`), ` ${count(lines, "line")}, ${count(words, "word")}`),
    ),
  );
  return h("ul.speakers", { "aria-label": "Who spoke" }, rows);
}
