// Small pieces that the actor's and the director's pages share.
import { button } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { portrait } from "../shared/portrait.js";
import { spaced } from "../shared/words.js";

/**
 * @import { Child, Properties } from "../shared/dom.js"
 * @import { Connection } from "./connection.js"
 * @import { Scenario } from "./messages.js"
 * @import { Look, Palettes, Phase } from "./types.js"
 */

/** @type {Record<Phase, string>} */
const PHASES = { green_room: "Green room", playing: "On stage", frozen: "Frozen", debrief: "Finished" };
/** Each label as a pupil would say it. */
const FEELINGS = new Map(
  Object.entries({
    neutral: "calm",
    joy: "happy",
    satisfaction: "satisfied",
    relief: "relieved",
    hope: "hopeful",
    pride: "proud",
    gratification: "triumphant",
    happy_for: "happy for them",
    love: "loving",
    liking: "friendly",
    admiration: "admiring",
    gratitude: "grateful",
    sadness: "sad",
    pity: "sympathetic",
    disappointment: "disappointed",
    remorse: "sorry",
    shame: "ashamed",
    fears_confirmed: "despairing",
    embarrassment: "embarrassed",
    fear: "afraid",
    inhibition: "shy",
    anger: "angry",
    hate: "hateful",
    reproach: "disapproving",
    resentment: "resentful",
    disliking: "unfriendly",
    disgust: "disgusted",
    confusion: "confused",
    surprise: "surprised",
    curiosity: "curious",
  }),
);

/** @param {string} emotion */
export function feeling(emotion) {
  return FEELINGS.get(emotion) ?? spaced(emotion);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} words */
export function unseen(words) {
  return h("span.unseen", {}, words);
}

export function brand() {
  return h("span.brand", {}, h("img", { src: "static/icon.svg", alt: "", width: 28, height: 28 }), "Greenroom");
}

/**
 * @param {string} text
 * @param {Properties} [properties]
 */
export function title(text, properties = {}) {
  return h("h1", { tabindex: -1, ...properties }, text);
}

/** @param {Phase} phase */
export function phaseBadge(phase) {
  return h("span.phase", { "data-phase": phase }, PHASES[phase]);
}

/**
 * A button that keeps the focus while it cannot be used.
 * @param {string} text
 * @param {boolean} usable
 * @param {() => unknown} action
 * @param {Properties} [properties]
 */
export function control(text, usable, action, properties = {}) {
  return button(text, () => usable && action(), { "aria-disabled": !usable, ...properties });
}

/**
 * @param {Palettes} palettes
 * @param {Look | undefined} look
 */
export function face(palettes, look) {
  const shapes = look ? portrait(palettes, look) : [];
  return h("svg.face", { viewBox: "-24 -24 48 48", "aria-hidden": true }, shapes);
}

/**
 * @param {Scenario} scenario
 * @param {string | null} role
 */
export function partOf(scenario, role) {
  return scenario.roles.find((part) => part.role === role);
}

/** @param {string | null | undefined} text */
export function paragraphs(text) {
  return (text ?? "").split(/\n\s*\n/).map((each) => each.trim() && h("p", { dir: "auto" }, each));
}

/** @param {Scenario} scenario */
export function story({ media, text, title: name }) {
  const about = `The director's introduction to ${name}`;
  const shown =
    media?.kind === "video"
      ? h("video.media", { key: media.url, src: media.url, controls: true, preload: "metadata", "aria-label": about })
      : media && h("img.media", { src: media.url, alt: about });
  return [shown, ...paragraphs(text)];
}

/** @param {Pick<Scenario, "questions">} scenario */
export function questions({ questions: all }) {
  const items = all.map((question) => h("li", {}, question));
  return (
    all.length > 0 &&
    h("section.card.questions", { key: "questions" }, h("h2", {}, "Talk about it"), h("ol", {}, items))
  );
}

/**
 * @param {Connection<{ fault: string | null }, any> | undefined} connection
 * @returns {Child[]}
 */
export function troubles(connection) {
  if (!connection?.state) return [];
  const { online, state } = connection;
  return [
    !online && h("p.notice", { key: "offline" }, "Reconnecting… Lines that you send are kept until then."),
    state.fault && h("p.notice.bad", { key: "fault" }, state.fault),
  ];
}
