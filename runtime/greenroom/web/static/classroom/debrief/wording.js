// A replay's changes, feelings and deeds as plain sentences.
import { withArticle } from "../../shared/words.js";
import { feeling } from "../widgets.js";

/** @import { Debrief, Deed, Pair } from "../types.js" */

const QUOTED_LETTERS = 70;
const LIST = new Intl.ListFormat("en-GB");
/** @type {Record<string, [did: string, didNot: string]>} */
const DEEDS = {
  approach: ["went over to", "did not go over to"],
  comfort: ["went to comfort", "did not go to comfort"],
  shield: ["stepped in to protect", "did not step in to protect"],
  confront: ["confronted", "did not confront"],
  avoid: ["kept away from", "did not keep away from"],
  flee: ["ran from", "did not run from"],
  turn_away: ["turned away from", "did not turn away from"],
  celebrate: ["celebrated with", "did not celebrate with"],
};

/** @param {string[]} items */
export function listed(items) {
  return LIST.format(items);
}

/**
 * @param {Debrief} debrief
 * @param {string} role
 */
export function nameOf({ timeline }, role) {
  return timeline.find((row) => row.role === role)?.name ?? role;
}

/**
 * @param {string} text
 * @param {number} most Letters.
 */
export function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most).join("")}…` : text;
}

/** @param {string} text */
export function quoted(text) {
  // The marks isolate it, so that a line in Arabic does not turn the sentence round.
  return `“\u2068${shortened(text, QUOTED_LETTERS)}\u2069”`;
}

/** @param {number} seconds */
export function lasting(seconds) {
  const [amount, unit] = seconds < 90 ? [Math.round(seconds), "second"] : [Math.round(seconds / 60), "minute"];
  return `${amount} ${unit}${amount === 1 ? "" : "s"}`;
}

/**
 * @param {Debrief} debrief
 * @param {Deed} deed
 */
export function deedSentence(debrief, { role, action, target, now = true }) {
  return `${nameOf(debrief, role)} ${DEEDS[action][now ? 0 : 1]} ${nameOf(debrief, target)}.`;
}

/**
 * @param {Debrief} debrief
 * @param {Pair} pair
 */
export function pairWords(debrief, { role, to, kind }) {
  return `${nameOf(debrief, role)} is ${withArticle(kind)} to ${nameOf(debrief, to)}`;
}

/**
 * Nothing, while the line is being taken out of the replay.
 * @param {Debrief} debrief
 * @param {{ line: number, was: string, now: string }} change
 */
export function lineWords(debrief, { line, was, now }) {
  const said = debrief.lines.find(({ id }) => id === line);
  return said ? `${said.name} is ${feeling(now)}, not ${feeling(was)}, in saying ${quoted(said.text)}` : "";
}
