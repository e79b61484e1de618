// How emotion is caught and hidden: by a pair, by a character, and in the whole scene.

import { form, toggle } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { capital } from "../../shared/words.js";
import { remover } from "../forms/collections.js";
import {
  append,
  beside,
  choice,
  dial,
  emotionOptions,
  fields,
  fold,
  folded,
  hint,
  inside,
  number,
  optional,
  put,
  spotAt,
  under,
} from "../forms/fields.js";
import { called, families, familyOf } from "../words.js";

/**
 * @import { Field, Spot } from "../forms/fields.js"
 * @import { Member, Relationship } from "../messages.js"
 * @import { Studio } from "../types.js"
 */

export const CHANNELS = { body: "From bodies", face: "From faces", voice: "From voices" };
export const MASK_EMOTION = choice("emotion", "Shows", ({ studio }) => emotionOptions(studio.scene, true));
export const MASK_MODE = choice("mode", "A strong feeling", {
  leak: "Leaks through",
  published: "Follows the published rule",
});

const RULES = [
  choice("expression", "People pass on an emotion", {
    events: "When it is new",
    continuous: "For as long as they show it",
  }),
  dial("expression_range", "Power makes people expressive"),
  dial("intimacy_range", "Closeness adds to what is caught"),
  dial("power_range", "Power adds to what is caught"),
  beside(number("round_seconds", "Seconds between chances"), number("decay_seconds", "Seconds to fade")),
];

/** @param {Studio} studio */
export function contagionRules(studio) {
  return fields(spotAt(studio), [
    choice("default_model", "Pairs left to the default", {
      respond: "Respond by their weights",
      contagion: "Catch each other's emotions",
    }),
    under("contagion", RULES),
  ]);
}

/**
 * @param {Studio} studio
 * @param {Relationship} relationship
 */
export function closeness(studio, relationship) {
  const { character, to } = studio.selection;
  const spot = { studio, place: ["relationships", character, to], value: relationship };
  const catches = relationship.model === "contagion";
  const [intimacy, power] = relationship.closeness;
  const terms = [
    dial("intimacy", "Intimacy", { ends: ["strangers", "inseparable"], usual: intimacy }),
    dial("power", `${called(character)}'s power`, {
      least: -1,
      ends: [`under ${called(to)}`, "over them"],
      usual: power,
    }),
    hint("Both follow the kind until you move them. How readily each one catches and shows is in the Character tab."),
  ];
  return [
    h(
      "div.scroll",
      { key: JSON.stringify([character, to]) },
      toggle(`${called(character)} catches ${called(to)}'s emotions`, catches, (on) =>
        put(inside(spot, "model"), on ? "contagion" : null),
      ),
      fields(
        spot,
        catches ? terms : [hint("They then feel the same as the other does, in place of the sliders' responses.")],
      ),
    ),
  ];
}

/**
 * One slider for every value in the table under `key`. It shows their mean.
 * @type {(key: string, label: string, ends: [string, string]) => Field}
 */
const overall = (key, label, ends) => (spot) => {
  const all = Object.values(spot.value[key]);
  const mean = Math.round((100 * all.reduce((sum, each) => sum + each)) / all.length) / 100;
  return dial(key, label, { ends })({ ...spot, value: { [key]: mean } });
};

/**
 * @param {Studio} studio
 * @param {Member} member
 */
export function sociability(studio, { name, extroversion }) {
  const member = spotAt(studio, "cast", name);
  const byFamily = Object.keys(member.value.susceptibility).map((family) => dial(family, `Catches ${family}`));
  const catching = [
    hint("It counts where a relationship uses contagion."),
    overall("susceptibility", "Susceptibility", ["catches nothing", "everything"]),
    dial("extroversion", "Extroversion", { ends: ["shows nothing", "everything"], usual: extroversion }),
    choice("decay", "A caught emotion fades", {
      prompt: "Quickly at first",
      proportional: "Evenly",
      delayed: "Slowly at first",
    }),
    folded("Susceptibility to each family", [under("susceptibility", byFamily)]),
    folded("What they take in from a crowd", [
      under(
        "channels",
        Object.entries(CHANNELS).map(([key, label]) => dial(key, label)),
      ),
    ]),
  ];
  const mask = optional("mask", "Hides their feelings from the start", [
    beside(MASK_EMOTION, MASK_MODE),
    dial("intensity", "Strength of the mask"),
    choice("before", "Worn in front of", {
      everyone: "Everyone",
      outsiders: "Anyone but friends and family",
      rivals: "Rivals and enemies",
    }),
  ]);
  return [fold("Catching and spreading emotion", fields(member, catching)), fold("Mask", fields(member, [mask]))];
}

/** @param {Studio} studio */
export function maskWeights(studio) {
  const { scene } = studio;
  const weights = spotAt(studio, "mask_weights");
  /** @type {{ felt: string, mask: string }[]} */
  const written = weights.value;
  const rows = written.map(({ felt, mask }, index) => {
    const words = `${familyOf(scene, felt)} under ${familyOf(scene, mask)}`;
    const own = inside(weights, index);
    return h(
      "div.row.entry.labelled",
      { key: words },
      h("div.wide", {}, number("weight", capital(words))(own)),
      remover(own, words),
    );
  });
  const heads = families(scene).map(({ family, emotions }) => h("option", { value: emotions[0]?.head }, family));
  return [
    h(
      "p.hint",
      {},
      "The greater its weight, the more of a feeling a mask can hide. Each is 1 unless listed, but happiness is harder to hide.",
    ),
    h(
      "div.collection",
      {},
      rows,
      form(
        "form.row",
        ({ felt, mask }) => append(weights, { felt, mask, weight: 1 }),
        h("select.wide", { name: "felt", "aria-label": "Feeling to hide" }, heads),
        "under",
        h(
          "select.wide",
          { name: "mask", "aria-label": "Mask over it" },
          h("option", { value: "neutral" }, "neutral"),
          heads,
        ),
        h("button", { "aria-label": "Add mask weight" }, "Add"),
      ),
    ),
  ];
}
