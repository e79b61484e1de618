// Trying an event, a mask or a shock in the preview.
import { button, form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { spaced } from "../../shared/words.js";
import { castOptions } from "../forms/controls.js";
import { emotionOptions } from "../forms/fields.js";

/** @import { Studio, Unaddressed } from "../types.js" */

const STRENGTHS = { clearly: 0.7, mildly: 0.35, strongly: 1 };
const NEWS = 0.3;
const RADIUS = 4;
const FORTUNES = {
  "as its name suggests": {},
  "is good for them": { gain: 0.6 },
  "is bad for them": { gain: -0.6 },
  "promises them good": { prospect: 0.6 },
  "threatens them": { prospect: -0.6 },
};
const EFFECTS = { "good news for": NEWS, "bad news for": -NEWS, achieves: "happened", "rules out": "ruled_out" };

export function strengthMenu() {
  const options = Object.entries(STRENGTHS).map(([text, value]) => h("option", { value }, text));
  return h("select", { name: "intensity", "aria-label": "How strongly" }, options);
}

/**
 * @param {string} name
 * @param {string} label
 * @param {[string, string][]} all
 */
function picker(name, label, all) {
  const options = all.map(([value, text]) => h("option", { key: value, value }, text));
  return h("select.wide", { name, "aria-label": label }, options);
}

/**
 * @param {Studio} studio
 * @param {() => string} subject
 */
export function happening({ scene, choices, ask }, subject) {
  const goals = Object.values(scene.values.cast).flatMap((member) => Object.entries(member.goals));
  const names = new Set([...goals.flatMap(([, goal]) => Object.keys(goal.events)), ...choices.happenings]);
  /** @type {[string, string][]} */
  const meanings = Object.entries(FORTUNES).map(([text, fields]) => [JSON.stringify(fields), text]);
  for (const goal of new Set(goals.map(([name]) => name))) {
    for (const [text, effect] of Object.entries(EFFECTS)) {
      meanings.push([JSON.stringify({ effects: { [goal]: effect } }), `${text} “${spaced(goal)}”`]);
    }
  }
  /** @type {[string, string][]} */
  const causes = castOptions(scene).map(([name, text]) => [name, `by ${text}`]);
  const happen = (/** @type {Record<string, string>} */ { name, cause, meaning = "{}" }) =>
    ask({
      do: "try",
      event: { type: "happen", name, cause: cause || null, affects: subject(), ...JSON.parse(meaning) },
    });
  return form(
    "form.lines",
    happen,
    h(
      "div.row",
      {},
      h("span.verb", {}, "gets"),
      h("input.wide", {
        name: "name",
        required: true,
        list: "happenings",
        placeholder: "gift, insult, news",
        "aria-label": "What happens",
      }),
      h(
        "datalist",
        { id: "happenings" },
        [...names].map((value) => h("option", { value })),
      ),
      picker("cause", "Who causes it", [["", "by chance"], ...causes]),
    ),
    h("div.row", {}, h("span.verb"), picker("meaning", "What it means", meanings), h("button", {}, "Make it happen")),
    !scene.cast.some(({ mood }) => mood) &&
      h("p.hint", {}, "Only those with a personality notice. Give one in the Character tab."),
  );
}

/**
 * @param {Studio} studio
 * @param {(event: Unaddressed) => unknown} send To the one whom it is tried on.
 */
export function mask({ scene }, send) {
  return [
    form(
      "form.row.masking",
      ({ emotion, intensity }) => send({ type: "mask", emotion, intensity: Number(intensity) }),
      h("span.verb", {}, "acts"),
      picker("emotion", "Mask to try", emotionOptions(scene, true)),
      strengthMenu(),
      h("button", {}, "Mask"),
    ),
    h(
      "div.row.second",
      {},
      h("span.hint.wide", {}, "Then give them a feeling to hide."),
      button("Drop the mask", () => send({ type: "mask", emotion: null })),
    ),
  ];
}

/** @param {Studio} studio */
export function stimulus({ scene, ask }) {
  const metres = (/** @type {string} */ name, /** @type {string} */ label, /** @type {number} */ start) =>
    h("label.row.wide", {}, label, h("input.wide", { name, type: "number", step: "any", placeholder: start }));
  const shock = (/** @type {Record<string, string>} */ { emotion, intensity, radius, x, z }) => {
    /** @type {{ position: [number, number], radius: number }} */
    const where = { position: [Number(x), Number(z)], radius: Number(radius || RADIUS) };
    return ask({ do: "try", event: { type: "stimulus", emotion, intensity: Number(intensity), ...where } });
  };
  return form(
    "form.lines.shock",
    shock,
    h("div.row", {}, metres("radius", "All within (m)", RADIUS), metres("x", "of x", 0), metres("z", "and z", 0)),
    h(
      "div.row",
      {},
      "feel",
      picker("emotion", "Emotion of the shock", [
        ["fear", "fear"],
        ...emotionOptions(scene).filter(([label]) => label !== "fear"),
      ]),
      strengthMenu(),
      h("button", {}, "Shock them"),
    ),
  );
}
