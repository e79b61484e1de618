// What makes a scene a role-play: the story, the questions and a card for each part.

import { button, menu, worded } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { list, named } from "../forms/collections.js";
import { field } from "../forms/controls.js";
import { choice, emotionOptions, fields, flag, fold, folded, hint, put, spotAt, text } from "../forms/fields.js";
import { fileOptions, fileRow } from "../forms/files.js";
import { called } from "../words.js";

/**
 * @import { Field } from "../forms/fields.js"
 * @import { Studio } from "../types.js"
 */

/** @type {Record<string, string>} */
const MOVES = {
  press: "To move the story on",
  reply: "In reply to anything",
  answer: "When asked a question",
  retort: "When attacked",
  protect: "When someone is threatened",
  defend: "When someone is insulted",
  calm: "When there is a row",
  help: "When asked for help",
  report: "When told of harm",
  support: "When someone stands up to a bully",
  accept: "When someone says sorry",
  reassure: "When someone is afraid",
  comfort: "When someone is sad",
  taunt: "When someone's distress pleases them",
  thank: "When someone is kind",
  notice: "When someone is ignored",
  include: "When someone is silent",
  steer: "When talk leaves the topic",
  stir: "When nobody speaks",
};

const STORY = [
  text("story", "Story", { rows: 5, hint: "Everyone reads it before they begin." }),
  text("summary", "Summary", { rows: 1, hint: "One line, for the director's list." }),
  text("audience", "Who it is for"),
];
const DEBRIEF = [
  list("turns", "Turns, for when the scene stalls", "turn"),
  hint("The assistant director tells them to the room, in order. Give away nothing from a card."),
  list("questions", "Questions for the debrief", "question"),
  text("notes", "Notes for the director", { rows: 2, hint: "Pupils never see them." }),
];
const MOVE = [
  list("lines", "Lines", "line"),
  choice("emotion", "Said with", ({ studio }) => [
    ["", "The role's usual emotion"],
    ...emotionOptions(studio.scene, true),
  ]),
];

/** @type {Field} */
const role = ({ studio: { scene, choices, edit }, place, value }) =>
  field(
    "Plays it as",
    menu(value.role, [...worded(Object.keys(choices.roles)), ...fileOptions(scene, "role")], (name) =>
      edit({ type: "part", character: String(place[1]), key: "role", value: name }),
    ),
    choices.roles[value.role],
  );

const CARD = [
  text("description", "What everyone is told", { rows: 1 }),
  text("brief", "What only the actor is told", { rows: 3 }),
  list("called", "Others also call them", "other name"),
  list("out_of_role", "Alert me if they show", "out-of-role emotion", ({ studio }) => emotionOptions(studio.scene)),
  flag("bit_part", "A bit part, for the director or the AI actor"),
  folded("When the AI actor plays it", [
    role,
    hint("Your lines come before the role's own. In a line, {name} is whom they speak to, and {topic} the topic."),
    hint("To give one line its own emotion, start it like this: (relief) Oh, thank you."),
    named("moves", {
      noun: "occasion",
      offer: () => Object.entries(MOVES),
      title: (name) => MOVES[name] ?? name,
      table: () => MOVE,
    }),
    hint("A cue is some words to listen for, with commas between, and the answer to them."),
    named("cues", {
      noun: "cue",
      flat: "labelled",
      start: "Go on.",
      table: (words) => [text(words, `On hearing “${words}”`, { rows: 1 })],
    }),
  ]),
];

/** @param {Studio} studio */
export function scenarioPanel(studio) {
  const scenario = spotAt(studio, "scenario");
  if (!scenario.value) {
    const about =
      "A scenario is a scene for a class to role-play: it has a story, a card for each part, and questions to discuss.";
    return [
      h(
        "div.empty",
        {},
        h("p", {}, about),
        button("Make this a scenario", () => put(scenario, {})),
      ),
    ];
  }
  const { media } = scenario.value;
  const cards = studio.scene.cast.map(({ name }) => {
    const card = spotAt(studio, "cast", name, "card");
    return fold(called(name) + (card.value.bit_part ? " (bit part)" : ""), fields(card, CARD), `card ${name}`);
  });
  return [
    h(
      "div.scroll",
      {},
      fields(scenario, STORY),
      h("h3", {}, "Role cards"),
      h("div", { key: "cards" }, cards, cards.length === 0 && h("p.hint", {}, "Add someone to the cast.")),
      h("h3", {}, "Before and after"),
      fileRow(studio, { key: "media" }, "Introductory video or picture", media),
      media && glimpse(media),
      fields(scenario, DEBRIEF),
    ),
  ];
}

/** @param {string} name */
function glimpse(name) {
  const about = { key: name, src: `studio/media?${new URLSearchParams({ name })}` };
  return /\.(mp4|m4v|webm)$/i.test(name)
    ? h("video.glimpse", { ...about, controls: true, preload: "none", "aria-label": "The introductory video" })
    : h("img.glimpse", { ...about, alt: "The introductory picture" });
}
