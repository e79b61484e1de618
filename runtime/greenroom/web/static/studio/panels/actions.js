// What a feeling leads one character to do about another: a sentence and a slider for each action weight.
import { button, form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { spaced } from "../../shared/words.js";
import { emotionMenu, slider } from "../forms/controls.js";
import { called, emotionWord, familyOf } from "../words.js";

/**
 * @import { ActionRule, Relationship } from "../messages.js"
 * @import { EditOf, Studio } from "../types.js"
 */

const NEW_WEIGHT = 0.6;
const TRIAL = { intensity: 0.9, seconds: 10 };
/** @type {[number, string][]} An urge is the weight times the emotion's intensity, and one below 0.2 leads to nothing. */
const READINESS = [
  [0.7, "readily "],
  [0.35, ""],
  [0.2, "only just "],
  [0, "never "],
];

/**
 * @param {Studio} studio
 * @param {Relationship} relationship
 */
export function actions(studio, relationship) {
  const { scene, choices, selection, edit } = studio;
  const { character, to } = selection;
  const add = (/** @type {Record<string, string>} */ fields) => {
    const { cause, emotion, does } = /** @type {EditOf<"actionweight">} */ (/** @type {unknown} */ (fields));
    const isListed = relationship.actions.some(
      (it) => it.cause === cause && it.emotion === emotion && it.does === does,
    );
    return isListed || edit({ type: "actionweight", character, to, cause, emotion, does, value: NEW_WEIGHT });
  };
  const options = (/** @type {Record<string, string>} */ all) =>
    Object.entries(all).map(([value, words]) => h("option", { value }, words));
  return [
    h(
      "div.scroll",
      { key: JSON.stringify(["actions", character, to]) },
      !scene.acts && idle(studio),
      relationship.actions.map((rule) => row(studio, relationship, rule)),
      relationship.actions.length === 0 && h("p.empty", {}, "Choose a kind above, or add an action below."),
    ),
    form(
      "form.row.footer",
      add,
      h("select", { name: "cause", "aria-label": "Whose emotion" }, options({ sees: "Sees", feels: "Feels" })),
      emotionMenu(scene, { name: "emotion", class: "wide", "aria-label": "Emotion that leads to it" }),
      h("select.wide", { name: "does", "aria-label": "Action" }, options(choices.actions)),
      h("button", { "aria-label": "Add action" }, "Add"),
    ),
  ];
}

/** @param {Studio} studio */
function idle({ scene, edit }) {
  if (scene.settings.staging === "natural") {
    return h("p.hint", { key: "idle" }, "Nobody acts, because of a switch under Models in the Scene tab.");
  }
  return h(
    "div.row.apart",
    { key: "idle" },
    h("span.hint", {}, "In a tableau, nobody acts on these."),
    button("Stage it naturally", () => edit({ type: "setting", key: "staging", value: "natural" }), { class: "small" }),
  );
}

/**
 * @param {Studio} studio
 * @param {Relationship} relationship
 * @param {ActionRule} rule
 */
function row({ scene, choices, selection, edit, ask }, { kind }, { cause, emotion, does, weight, source, usual }) {
  const { character, to } = selection;
  const set = (/** @type {number | null} */ value, gesture = "") =>
    edit({ type: "actionweight", character, to, cause, emotion, does, value }, gesture);
  const [who, shows] = cause === "sees" ? [to, "shows"] : [character, "feels"];
  const label = `${cause === "sees" ? "Sees" : "Feels"} ${spaced(emotion)}, ${choices.actions[does]}`;
  const restore = usual === null ? "Remove" : `Back to ${usual.toFixed(2)}`;
  const reset = (/** @type {any} */ { target }) => {
    target.parentElement.querySelector("input").focus(); // The button is about to go.
    set(null);
  };
  const show = () => ask({ do: "try", event: { type: "emotion", character: who, emotion, ...TRIAL } });
  return h(
    "div.weight",
    { key: label, "data-source": source },
    h(
      "p.sentence",
      {},
      ["When ", h("bdi", {}, called(who)), ` ${shows} `, emotionWord(scene, emotion), ", "],
      [h("bdi", {}, called(character)), ` ${READINESS.find(([least]) => weight >= least)?.[1]}`],
      [h("b", {}, choices.actions[does]), " ", h("bdi", {}, called(to)), "."],
    ),
    h(
      "div.row",
      {},
      slider({ label, value: weight, least: 0, family: familyOf(scene, emotion) }, set),
      source === "own"
        ? h(
            "button.origin",
            { key: "reset", type: "button", onclick: reset, "aria-label": `${restore}: ${label}` },
            restore,
          )
        : h("span.origin", { key: "origin" }, source === "kind" ? `from ${spaced(kind ?? "")}` : "from the responses"),
      button("Try", show, { class: "small", "aria-label": `Try: ${who} ${shows} ${spaced(emotion)}, for ${does}` }),
    ),
  );
}
