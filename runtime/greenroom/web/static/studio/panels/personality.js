// A character who works out what to feel: their traits, goals and attitudes.

import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { capital, spaced } from "../../shared/words.js";
import { list, named } from "../forms/collections.js";
import { castOptions } from "../forms/controls.js";
import { choice, dial, fields, flag, folded, hint, inside, number, put, spotAt, text, under } from "../forms/fields.js";
import { called } from "../words.js";

/**
 * @import { Field, Spot } from "../forms/fields.js"
 * @import { Member } from "../messages.js"
 * @import { Studio } from "../types.js"
 */

/** @type {Record<string, [string, string]>} */
const TRAITS = {
  openness: ["conventional", "curious"],
  conscientiousness: ["careless", "diligent"],
  extraversion: ["reserved", "outgoing"],
  agreeableness: ["harsh", "kind"],
  neuroticism: ["steady", "nervous"],
};
const LINKS = { leads_to: "Leads to", supports: "Supports", hinders: "Hinders", contradicts: "Contradicts" };
const SIGNED = { least: -1 };

const NATURE = [
  ...Object.entries(TRAITS).map(([trait, ends]) => dial(trait, capital(trait), { ...SIGNED, ends })),
  flag("learns", "How others treat them changes how they respond"),
  flag("drift", "Lasting moods slowly change these traits"),
];
const EFFECT = [
  dial("likelihood", "Change in likelihood", SIGNED),
  dial("completion", "Change in progress", SIGNED),
  dial("desirability", "Change in how much it is wanted", SIGNED),
  choice("outcome", "Outcome", { "": "Still open", happened: "It has happened", ruled_out: "It is ruled out" }),
];
const ATTITUDE = [
  dial("liking", "Liking", { ...SIGNED, ends: ["loathes", "adores"] }),
  number("familiarity", "Minutes spent together"),
];

/**
 * @param {string} name
 * @param {Spot} goals
 * @returns {Field[]}
 */
function goal(name, goals) {
  /** @type {[string, string][]} */
  const others = Object.keys(goals.value).flatMap((each) => (each === name ? [] : [[each, spaced(each)]]));
  const links = [
    ...Object.entries(LINKS).map(([key, label]) =>
      list(key, label, `goal that it ${label.toLowerCase()}`, () => others),
    ),
    choice("parent", "Is part of", () => [["", "No other goal"], ...others]),
  ];
  return [
    text("description", "In words", { hint: "It completes “good news about …”." }),
    dial("desirability", "How much it is wanted", { ...SIGNED, ends: ["dreaded", "longed for"] }),
    dial("likelihood", "How likely it seems"),
    dial("completion", "Progress so far"),
    flag("ongoing", "It never ends"),
    folded("Events that affect it", [
      named("events", { noun: "event", start: { likelihood: 0.2 }, table: () => EFFECT }),
    ]),
    folded("Links to other goals", others.length ? links : [hint("Add another goal first.")]),
    folded("Traits that make it more wanted", [
      under(
        "traits",
        Object.keys(TRAITS).map((trait) => dial(trait, `Weight of ${trait}`, SIGNED)),
      ),
    ]),
  ];
}

/**
 * @param {Studio} studio
 * @param {Member} member
 */
export function personality(studio, { name, mood, inborn }) {
  const member = spotAt(studio, "cast", name);
  const nature = inside(member, "personality");
  if (!mood) {
    const about = `With a personality, ${called(name)} has moods and memories, and works out what to feel about what happens.`;
    return [
      h(
        "div.empty",
        {},
        h("p", {}, about),
        button("Give them a personality", () => put(nature, {})),
      ),
    ];
  }
  const others = () => castOptions(studio.scene).filter(([each]) => each !== name);
  return [
    h(
      "p.resting",
      { "aria-live": "polite" },
      "At rest, ",
      h("bdi", {}, called(name)),
      "'s mood is ",
      h("b", {}, mood),
      ".",
    ),
    ...fields(nature, NATURE),
    h("h3", {}, "Goals"),
    ...fields(member, [
      hint("News about a goal brings hope, fear, joy or sorrow. Try an event, beside the preview."),
      named("goals", { noun: "goal", table: goal, inborn: inborn.goals }),
      () => h("h3", {}, "Attitudes"),
      hint("What they think of someone or something at the start. Otherwise it follows the relationship."),
      named("attitudes", {
        noun: "attitude",
        suggest: others,
        title: (to) => `To ${called(to)}`,
        table: () => ATTITUDE,
        inborn: inborn.attitudes,
      }),
    ]),
    !inborn.personality &&
      button("Remove personality, goals and attitudes", () => put(nature, null), { class: "quiet danger last" }),
  ];
}
