// The controls that several panels share.
import { h } from "../../shared/dom.js";
import { capital, spaced } from "../../shared/words.js";
import { called, families } from "../words.js";

/**
 * @import { Description, Properties } from "../../shared/dom.js"
 * @import { Concern, Overview } from "../messages.js"
 */

const TAB = Math.random().toString(36).slice(2);
let gestures = 0;
addEventListener("pointerdown", () => gestures++, true);
addEventListener("keydown", ({ key }) => key === "Tab" && gestures++, true);

/** Names the present drag, or run of key presses in one control, so that it is undone as one step. */
export function gesture() {
  return `${TAB} ${gestures}`;
}

/**
 * @param {string} label
 * @param {Description} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  const labelled = h("label", {}, h("span.label", {}, label), control);
  return h("div.field", { key: label }, labelled, hint && h("small", {}, hint));
}

/**
 * @param {Overview} scene
 * @returns {[string, string][]}
 */
export function castOptions(scene) {
  return scene.cast.map(({ name }) => [name, called(name)]);
}

/**
 * @param {Overview} scene
 * @param {Properties} properties
 */
export function emotionMenu(scene, properties) {
  const groups = families(scene).map(({ family, emotions }) =>
    h(
      "optgroup",
      { label: capital(family) },
      emotions.map(({ label }) => h("option", { value: label }, spaced(label))),
    ),
  );
  return h("select", properties, groups);
}

/**
 * The track is filled from zero to the value.
 * @param {{ label: string, value: number, least?: number, family?: string }} about
 * @param {(value: number, gesture: string) => unknown} set
 */
export function slider({ label, value, least = 0, family }, set) {
  const along = (/** @type {number} */ point) => (point - least) / (1 - least);
  const input = h("input", {
    type: "range",
    min: least,
    max: 1,
    step: 0.01,
    value,
    "aria-label": label,
    "data-family": family,
    "--zero": along(0),
    "--from": along(Math.min(value, 0)),
    "--to": along(Math.max(value, 0)),
    oninput: (event) => set(event.target.valueAsNumber, gesture()),
  });
  return [input, h("span.number", { "aria-hidden": true }, value.toFixed(2))];
}

/** @param {Concern[]} concerns */
export function cautions(concerns) {
  const notes = concerns.map(({ message }) => h("p.caution", { title: message }, `Warning: ${message}.`));
  return h("div.cautions", { key: "cautions", "aria-live": "polite" }, notes);
}
