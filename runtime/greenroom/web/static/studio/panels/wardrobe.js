// A character's look.
import { button, menu, toggle, worded } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { paint } from "../../shared/portrait.js";
import { capital, spaced } from "../../shared/words.js";
import { field } from "../forms/controls.js";
import { fileOptions, fileRow } from "../forms/files.js";
import { called } from "../words.js";

/**
 * @import { Member } from "../messages.js"
 * @import { Studio } from "../types.js"
 */

const GROUPS = {
  Clothes: ["top", "top_colour", "pattern", "accent_colour", "bottom", "bottom_colour", "shoes", "shoes_colour"],
  Hair: ["hair", "hair_colour", "facial_hair", "headwear_colour"],
  Body: ["age", "build", "height", "skin"],
  Face: ["face", "nose", "eyes", "eye_colour", "brows", "lips", "lashes", "freckles", "wrinkles", "earrings"],
  Extras: [
    "hat",
    "hat_colour",
    "overwear",
    "overwear_colour",
    "glasses",
    "glasses_colour",
    "tie_colour",
    "tights_colour",
  ],
};
/** @type {Record<string, string>} Any other colour is one of cloth. */
const PALETTES = { skin: "skin", hair_colour: "hair", eye_colour: "eyes" };

/**
 * @param {Studio} studio
 * @param {Member} member
 */
export function wardrobe(studio, member) {
  const { scene, choices, edit } = studio;
  const { avatar } = scene.values.cast[member.name];
  const recast = (/** @type {string} */ value) =>
    edit({ type: "part", character: member.name, key: "character", value: value || null });
  /** @type {[string, string][]} */
  const people = choices.characters.map((name) => [name, called(name)]);
  return [
    field(
      "Start from",
      menu(member.character ?? "", [["", "Their name"], ...people, ...fileOptions(scene, "character")], recast),
      "Whatever is marked “reset” below takes the place of theirs.",
    ),
    fileRow(
      studio,
      { key: "avatar", character: member.name },
      "Avatar file, in place of these clothes and features",
      avatar,
    ),
    ...Object.entries(avatar ? { Body: ["age", "height"] } : GROUPS).flatMap(([title, keys]) => [
      h("h3", { key: title }, title),
      h(
        "div.pairs",
        { key: title },
        keys.map((key) => choice(studio, member, key)),
      ),
    ]),
    member.restyled.length > 0 &&
      button("Reset the whole look", () => edit({ type: "resetlook", character: member.name }), {
        class: "quiet danger last",
      }),
  ];
}

/**
 * @param {Studio} studio
 * @param {Member} member
 * @param {string} key
 */
function choice({ choices, edit }, { name, look, restyled }, key) {
  const [label, now] = [capital(spaced(key)), look[key]];
  const set = (/** @type {unknown} */ value) => edit({ type: "dress", character: name, key, value });
  const palette = PALETTES[key] ?? "cloth";
  const styles = choices.wardrobe[key];
  let control;
  if (typeof now === "boolean") control = toggle(label, now, set);
  else if (styles) control = field(label, menu(String(now), worded(styles), set));
  else if (key === "height") {
    const onchange = (/** @type {any} */ { target }) => set(target.value ? target.valueAsNumber : null);
    const limits = { type: "number", min: 1.2, max: 2.2, step: 0.01, placeholder: "By age" };
    control = field("Height in metres", h("input", { ...limits, value: now ?? "", onchange }));
  } else {
    const names = worded(Object.keys(choices.palettes[palette] ?? {}));
    const swatch = { class: "dyed", "--dye": now ? paint(choices.palettes, palette, now) : "transparent" };
    control = field(
      label,
      menu(String(now ?? ""), now ? names : [["", key === "tights_colour" ? "None" : "Usual"], ...names], set, swatch),
    );
  }
  const reset =
    restyled.includes(key) && button("reset", () => set(null), { class: "reset", "aria-label": `Reset ${label}` });
  return h("div.choice", { key }, control, reset);
}
