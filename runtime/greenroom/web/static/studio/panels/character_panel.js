// One cast member: who plays them, what they always feel, what they wear and where they stand.
import { button, form, menu, tabs, worded } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { portrait } from "../../shared/portrait.js";
import { spaced } from "../../shared/words.js";
import { castOptions, cautions, emotionMenu, field, slider } from "../forms/controls.js";
import { fold } from "../forms/fields.js";
import { fileOptions } from "../forms/files.js";
import { called, degree, emotionWord, familyOf } from "../words.js";
import { sociability } from "./contagion.js";
import { personality } from "./personality.js";
import { place } from "./place.js";
import { wardrobe } from "./wardrobe.js";

/**
 * @import { Member } from "../messages.js"
 * @import { Studio } from "../types.js"
 */

const NEW_STRENGTH = 0.2;

/** @param {Studio} studio */
export function characterPanel(studio) {
  const { scene, choices, selection, select, edit } = studio;
  const member = scene.cast.find(({ name }) => name === selection.character);
  if (!member) return [h("p.empty", {}, "Nobody is in the cast yet. Add someone by name.")];
  const { name } = member;
  const key = selection.aspect === "place" ? "" : name; // The plan stays, so that a drag can choose someone else.
  return [
    h(
      "div.row.heading",
      {},
      h("svg.portrait", { viewBox: "-24 -24 48 48", "aria-hidden": true }, portrait(choices.palettes, member.look)),
      menu(name, castOptions(scene), (character) => select({ character }), { "aria-label": "Character" }),
      button("Remove from cast", () => edit({ type: "remove", character: name }), { class: "quiet danger" }),
    ),
    ...tabs(
      "aspects",
      [
        ["feelings", "Feelings"],
        ["personality", "Personality"],
        ["wardrobe", "Wardrobe"],
        ["place", "Place"],
      ],
      selection.aspect,
      (aspect) => select({ aspect }),
      [h("div.scroll", { key }, { feelings, personality, wardrobe, place }[selection.aspect](studio, member))],
    ),
    cautions(scene.concerns.filter(({ characters }) => characters.includes(name))),
  ];
}

/**
 * @param {Studio} studio
 * @param {Member} member
 */
function feelings(studio, member) {
  const { scene, choices, edit } = studio;
  const { name: character, base, actor } = member;
  /** @type {(emotion: string, value: number | null, gesture?: string) => unknown} */
  const set = (emotion, value, gesture) => edit({ type: "base", character, emotion, value }, gesture);
  const rows = base.map(({ emotion, strength, own }) => {
    const label = `Always feels ${spaced(emotion)}`;
    const words = [
      h("bdi", {}, called(character)),
      ` always feels ${degree(strength)} `,
      emotionWord(scene, emotion),
      ".",
    ];
    return h(
      "div.weight",
      { key: emotion },
      h("p.sentence", {}, words),
      h(
        "div.row",
        {},
        slider({ label, value: strength, family: familyOf(scene, emotion) }, (value, drag) =>
          set(emotion, value, drag),
        ),
        own
          ? button("Remove", () => set(emotion, null), { class: "origin", "aria-label": `Remove: ${label}` })
          : h("span.origin", { key: "origin" }, "from character"),
      ),
    );
  });
  return [
    h("h3", {}, "Base emotions"),
    h("p.hint", {}, "They are always there, beneath whatever happens."),
    ...rows,
    form(
      "form.row",
      ({ emotion = "" }) => base.some((each) => each.emotion === emotion) || set(emotion, NEW_STRENGTH),
      emotionMenu(scene, { name: "emotion", class: "wide", "aria-label": "Another base emotion" }),
      h("button", {}, "Add base emotion"),
    ),
    h("h3", {}, "Who plays them"),
    field(
      "The AI actor's role",
      menu(
        actor ?? "",
        [["", "None: you or the script"], ...worded(Object.keys(choices.roles)), ...fileOptions(scene, "role")],
        (role) => edit({ type: "part", character, key: "actor", value: role || null }),
      ),
      choices.roles[actor ?? ""] ?? "With a role, they answer what the others say.",
    ),
    ...sociability(studio, member),
    fold("Rename", [
      h(
        "p.hint",
        {},
        "They keep their look and their relationships, and the story and the role cards take the new name.",
      ),
      form(
        "form.row",
        ({ value }) => edit({ type: "rename", character, value }),
        h("input.wide", { name: "value", required: true, "aria-label": `Another name for ${called(character)}` }),
        h("button", {}, "Rename"),
      ),
    ]),
  ];
}
