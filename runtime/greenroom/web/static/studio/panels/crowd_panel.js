// The crowd around the cast, and its groups.

import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { capital, spaced } from "../../shared/words.js";
import { named } from "../forms/collections.js";
import { field } from "../forms/controls.js";
import {
  beside,
  choice,
  dial,
  emotionOptions,
  fields,
  flag,
  folded,
  hint,
  inside,
  number,
  optional,
  pair,
  put,
  spotAt,
  under,
} from "../forms/fields.js";
import { CHANNELS, MASK_EMOTION, MASK_MODE } from "./contagion.js";

/**
 * @import { Field, Spot } from "../forms/fields.js"
 * @import { Studio } from "../types.js"
 */

const NEW_GROUP = 10;
const SLACK = 0.01; // metres

/** @type {Field} */
const colour = (spot) => {
  const own = inside(spot, "colour");
  const well = h("input", {
    type: "color",
    value: own.value ?? "#ffffff",
    onchange: (event) => put(own, event.target.value),
  });
  const reset = button("reset", () => put(own, null), {
    class: "reset",
    "aria-label": "Reset the colour of their tops",
  });
  return h(
    "div.choice",
    {},
    field(own.value ? "Colour of their tops" : "Colour of their tops: varied", well),
    own.value && reset,
  );
};

const EXTENT = [
  pair("area", "Area in metres", { names: ["width", "depth"], usual: ({ studio }) => studio.scene.values.crowd.area }),
  pair("centre", "Centre", { names: ["x", "z"], usual: ({ studio }) => studio.scene.values.crowd.centre }),
];
const MANNER = [
  folded("Feelings and masks", [
    hint("Each person starts with one of these emotions, at a strength in its range."),
    named("emotions", {
      noun: "starting emotion",
      flat: "bare",
      start: [0.2, 0.6],
      offer: ({ studio }) => emotionOptions(studio.scene, true),
      table: (name) => [pair(name, capital(spaced(name)))],
    }),
    optional("mask", "They hide their feelings", [
      beside(MASK_EMOTION, MASK_MODE),
      pair("intensity", "Strength of the mask"),
    ]),
  ]),
  folded("What they take in", [
    hint("Each person draws a weight for each channel from its range, within 0 to 1."),
    under(
      "channels",
      Object.entries(CHANNELS).map(([key, label]) => pair(key, label)),
    ),
    number("presence", "Presence", { hint: "Each affects others as much as this many people would." }),
  ]),
  folded("Walking and dress", [
    choice("walk", "They", { wander: "Wander", commute: "Cross like commuters", stand: "Stand" }),
    pair("pace", "Metres a second"),
    flag("flees", "Fear makes them flee"),
    beside(number("facing", "Facing, in degrees", { blank: "Any way" }), colour),
  ]),
];
const RULES = folded("How emotion spreads", [
  beside(number("sight", "Sight, in metres"), number("earshot", "Earshot, in metres")),
  beside(number("view", "Degrees seen to each side"), number("neighbours", "Most neighbours heeded")),
  dial("rate", "Share taken in at each step"),
  dial("transition", "Chance of the usual reaction"),
  number("calming", "How strongly a calm face calms"),
]);

/**
 * A warning if the crowd reaches past the set's walls, as it does when an outdoor scene is moved indoors.
 * @param {Studio} studio
 */
export function crowdOutside(studio) {
  const crowd = spotAt(studio, "crowd");
  const { walls } = studio.scene.crowdSpace;
  const isOutside = (/** @type {[number, number]} */ [least, most], /** @type {number} */ axis) => {
    const [middle, half] = [crowd.value.centre[axis], crowd.value.area[axis] / 2];
    return middle - half < least - SLACK || middle + half > most + SLACK;
  };
  if (!crowd.value || !walls?.some(isOutside)) return null;
  const bringIn = () => studio.edit({ type: "fitcrowd" });
  return h(
    "div.row.outside",
    { key: "outside" },
    h("span.wide", {}, "The crowd's area reaches outside this set's walls."),
    button("Bring it inside", bringIn, { class: "small" }),
  );
}

/** @param {Studio} studio */
export function crowdPanel(studio) {
  const crowd = spotAt(studio, "crowd");
  if (!crowd.value) {
    const about = "A crowd walks about the set, and emotion spreads through it, to and from the cast.";
    return [
      h(
        "div.empty",
        {},
        h("p", {}, about),
        button("Add a crowd", () => put(crowd, (/** @type {Spot} */ latest) => latest.studio.scene.crowdSpace.start)),
      ),
    ];
  }
  const rest = Object.values(crowd.value.groups).reduce((left, { count }) => left - count, crowd.value.count);
  return [
    h(
      "div.scroll",
      {},
      fields(crowd, [
        number("count", "People"),
        ...EXTENT,
        () => crowdOutside(studio),
        ...MANNER,
        RULES,
        () => h("h3", {}, "Groups"),
        hint("Some of those people can have ways of their own, like stewards who stay calm."),
        named("groups", {
          noun: "group",
          start: { count: Math.min(NEW_GROUP, rest) },
          table: () => [number("count", "People in the group"), ...EXTENT, ...MANNER],
        }),
      ]),
      button("Remove the crowd", () => put(crowd, null), { class: "quiet danger last" }),
    ),
  ];
}
