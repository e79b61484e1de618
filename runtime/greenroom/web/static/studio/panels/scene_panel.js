// The settings of the whole scene.
import { button, menu, toggle, worded } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { field } from "../forms/controls.js";
import { choice, fields, flag, fold, inside, put, spotAt } from "../forms/fields.js";
import { called } from "../words.js";
import { contagionRules, maskWeights } from "./contagion.js";
import { crowdOutside } from "./crowd_panel.js";
import { obstacles, places } from "./floor.js";

/** @import { EditOf, Studio } from "../types.js" */

const MODELS = [
  choice("gaze", "Gaze", { model: "Follows attention", random: "Random", none: "None" }),
  choice("animation", "Animation", { full: "Full", limited: "Limited: one clip for each emotion, and no responses" }),
  flag("responses", "They respond to one another"),
  flag("contagion", "They catch one another's emotions"),
  flag("masking", "Masks hide feelings"),
  flag("springs", "Hair and cloth swing"),
  flag("idle", "They breathe, blink and shift about"),
  flag("personality", "Personalities and goals count"),
];

const STAGINGS = Object.entries({
  natural: "Natural: they move and take sides",
  tableau: "Tableau: they keep their places",
});
const FOLLOWING = Object.entries({ null: "As the staging has it", true: "On", false: "Off" });
const NATURAL_PARTS = {
  attitudes: "Responses last",
  varied_gaze: "Gaze varies",
  blends: "Two emotions show at once",
  chosen_masks: "They choose when to mask",
  spacing: "They stand in groups",
  actions: "Feeling leads to action",
  touch: "They touch",
  gestures: "Words lead to gestures",
};

/** @param {Studio} studio */
function naturalParts(studio) {
  const parts = Object.entries(NATURAL_PARTS).map(([key, label]) => {
    const own = inside(spotAt(studio, "models"), key);
    return field(
      label,
      menu(String(own.value), FOLLOWING, (value) => put(own, JSON.parse(value))),
    );
  });
  return h("div.pairs", { key: "natural" }, parts);
}

/** @param {Studio} studio */
export function scenePanel(studio) {
  const { scene, choices, edit } = studio;
  const { settings } = scene;
  const setter = (/** @type {EditOf<"setting">["key"]} */ key) => (/** @type {unknown} */ value) =>
    edit({ type: "setting", key, value: value === "" ? null : value });
  const typed = (/** @type {string} */ value, /** @type {(text: string) => unknown} */ take) =>
    h("input", { value, onchange: (event) => take(event.target.value) });
  const attached = (/** @type {"script" | "backdrop"} */ key, /** @type {string} */ words) =>
    scene[key] &&
    h(
      "div.row.apart.attached",
      { key },
      h("span", {}, `${words} `, h("b", {}, scene[key])),
      button(`Stop using this ${key}`, () => edit({ type: "detach", key }), { class: "quiet" }),
    );
  /** @type {[string, string][]} */
  const cameras = [
    ["tableau", "Everyone in view"],
    ["cuts", "Cut to whoever matters"],
  ];
  if (scene.values.crowd) cameras.push(["among", "Among the crowd"]);
  for (const { name } of scene.cast) cameras.push([`closeup:${name}`, `Close on ${called(name)}`]);
  for (const { name } of scene.cast) cameras.push([`face:${name}`, `Face of ${called(name)}`]);
  const kinds = worded(scene.kinds.map(({ name }) => name));
  const setSeed = (/** @type {string} */ text) => setter("seed")(/^\d{1,15}$/.test(text) ? Number(text) : text);
  const setWords = (/** @type {string} */ text) => {
    const words = text.split(",").map((word) => word.trim());
    return setter("topic_words")(words.some(Boolean) ? words.filter(Boolean) : null);
  };
  return [
    h(
      "div.scroll",
      {},
      field("Title", typed(settings.title, setter("title"))),
      field("Set", menu(settings.set, worded(Object.keys(choices.sets)), setter("set")), choices.sets[settings.set]),
      crowdOutside(studio),
      attached("backdrop", "In place of the set:"),
      h(
        "div.pairs",
        {},
        field("Camera", menu(settings.camera, cameras, setter("camera"))),
        field(
          "Default relationship",
          menu(settings.default_relationship ?? "", [["", "No response"], ...kinds], setter("default_relationship")),
        ),
      ),
      field("Staging", menu(settings.staging, STAGINGS, setter("staging"))),
      toggle("Seat the cast at a table", settings.table, setter("table")),
      toggle("A strong emotion draws a glance", settings.glances, setter("glances")),
      h("h3", {}, "Talk"),
      toggle("Speak one at a time", settings.take_turns, setter("take_turns")),
      toggle("Read emotions from what is said", settings.detection, setter("detection")),
      h(
        "div.pairs",
        { key: "talk" },
        field("Topic", typed(settings.topic, setter("topic")), "An AI actor steers back to it."),
        field("Words on that topic", typed(settings.topic_words.join(", "), setWords), "With commas between."),
      ),
      attached("script", "Script:"),
      field("Seed", typed(settings.seed, setSeed), "The same whole number gives the same performance."),
      fold("Places", places(studio)),
      fold("Obstacles", obstacles(studio)),
      fold("Contagion", contagionRules(studio)),
      fold("Mask weights", maskWeights(studio)),
      fold("Models", [
        h("p.hint", {}, "Turn one off to see what it adds, or to make a control condition."),
        ...fields(spotAt(studio, "models"), MODELS),
        h("h3", {}, "The parts of natural staging"),
        naturalParts(studio),
      ]),
    ),
  ];
}
