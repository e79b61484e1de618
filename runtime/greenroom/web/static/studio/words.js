// Names and weights in plain words.
import { h } from "../shared/dom.js";
import { capital, spaced } from "../shared/words.js";

/** @import { Cell, Overview } from "./messages.js" */

/** @type {[number, string][]} */
const DEGREES = [
  [0.85, "intense"],
  [0.6, "strong"],
  [0.35, "some"],
  [0.15, "a little"],
  [0, "a trace of"],
];
/** Labels that are not nouns. */
const NOUNS = new Map([
  ["happy_for", "happiness for them"],
  ["threatening", "urge to threaten"],
]);

/**
 * As the stage labels them.
 * @param {string} name
 */
export function called(name) {
  return name === name.toLowerCase() ? spaced(name).replace(/\p{L}+/gu, capital) : name;
}

/** @param {number} weight */
export function degree(weight) {
  if (weight === 0) return "no";
  if (weight < 0) return weight <= -0.6 ? "much less" : weight <= -0.25 ? "less" : "slightly less";
  return DEGREES.find(([least]) => weight >= least)?.[1] ?? "";
}

/**
 * @param {Overview} scene
 * @param {string} label
 */
export function familyOf(scene, label) {
  return scene.emotions.find((emotion) => emotion.label === label)?.family ?? "neutral";
}

/** @param {Overview} scene */
export function families({ emotions }) {
  const heads = emotions.filter(({ label, head }) => label === head);
  return heads.map(({ family }) => ({ family, emotions: emotions.filter((each) => each.family === family) }));
}

/**
 * @param {Overview} scene
 * @param {string} label
 */
export function emotionWord(scene, label) {
  return h("b.emotion", { "data-family": familyOf(scene, label) }, NOUNS.get(label) ?? spaced(label));
}

/**
 * @param {Overview} scene
 * @param {{ character: string, to: string }} pair
 * @param {Cell} cell
 */
export function sentence(scene, { character, to }, { sees, feels, weight }) {
  return h(
    "p.sentence",
    {},
    "When ",
    h("bdi", {}, called(to)),
    " shows ",
    emotionWord(scene, sees),
    ", ",
    h("bdi", {}, called(character)),
    ` feels ${degree(weight)} `,
    emotionWord(scene, feels),
    ".",
  );
}
