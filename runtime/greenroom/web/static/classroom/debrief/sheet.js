// The lesson's summary as one sheet of paper. It gives up detail, and then size, until it fits.
import { draw, h } from "../../shared/dom.js";
import { capital } from "../../shared/words.js";
import { count, feeling } from "../widgets.js";
import { clock, FAMILIES } from "./charts.js";
import { quoted, shortened } from "./wording.js";

/**
 * @import { Class } from "../messages.js"
 * @import { RoomSummary } from "../types.js"
 * @typedef {{ detail: "roles" | "rooms", points: number, columns: number, questions: number, mayClip: boolean }} Fit
 */

const MOST_QUESTIONS = 12;
const TITLE_LETTERS = 100;
/** @type {[Fit["detail"], columns: number, points: number][]} From the fullest to the tightest. */
const LAYOUTS = [
  ["roles", 1, 10.5],
  ["roles", 2, 9.5],
  ["roles", 2, 9],
  ["roles", 2, 8.5],
  ["roles", 1, 8.5],
  ["roles", 1, 8],
  ["roles", 2, 8],
  ["rooms", 1, 9.5],
  ["rooms", 1, 8],
  ["rooms", 2, 8],
];

/** @param {RoomSummary} room */
function roleTable({ roles }) {
  const rows = roles.map(({ name, ai, share, emotion, families }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("div.clipped", {}, ai && h("small", {}, "AI "), h("bdi", {}, name))),
      h("td.share", {}, `${Math.round(100 * share)}%`),
      h("td", {}, h("div.clipped", {}, feeling(emotion))),
      h("td", {}, h("div.strip", {}, ...families.map((family) => h("span", { "data-family": family })))),
    ),
  );
  const heads = ["Character", "Words", "Mostly", "Start to end"].map((text) =>
    h("th", { scope: "col" }, h("small", {}, text)),
  );
  return h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows));
}

/**
 * @param {RoomSummary} room
 * @param {Fit} fit
 */
function roomPart(room, { detail }) {
  const { name, duration, lines, roles, moment } = room;
  const heading = h("h4", {}, name, h("small", {}, ` ${clock(duration)} on stage, ${count(lines, "line")}`));
  if (detail === "rooms") {
    const [most] = [...roles].sort((one, other) => other.share - one.share);
    const words = lines > 0 && `${Math.round(100 * most.share)}% of the words: ${most.name}`;
    return h("div.part", {}, heading, h("p.clipped", {}, words));
  }
  const speaker = roles.find(({ role }) => role === moment?.role)?.name;
  const turn =
    moment &&
    h("p.turn", {}, h("b", {}, `Strongest reaction, ${clock(moment.time)}. `), `${quoted(moment.text)} (${speaker})`);
  return h("div.part", {}, heading, roleTable(room), turn);
}

/**
 * @param {Class} lesson
 * @param {number} created Unix time.
 * @param {RoomSummary[]} rooms
 * @param {Fit} fit
 */
function sheet({ name, scenario }, created, rooms, fit) {
  const date = new Date(1000 * created).toLocaleDateString("en-GB", { dateStyle: "long" });
  const asked = scenario.questions.slice(0, fit.questions);
  const more = scenario.questions.length - asked.length;
  const key = FAMILIES.map((family) => h("span", { "data-family": family }, capital(family)));
  return h(
    "article.sheet",
    { "--points": `${fit.points}pt`, "--columns": fit.columns, class: fit.columns === 1 && "single" },
    h("h2", {}, shortened(scenario.title, TITLE_LETTERS)),
    h(
      "p.clipped",
      { key: "about" },
      `${date} · ${count(rooms.length, "room")}`,
      name !== scenario.title && ` · ${name}`,
    ),
    h("h3", { key: "rooms" }, "What happened"),
    h("div.parts", { key: "parts" }, ...rooms.map((room) => roomPart(room, fit))),
    fit.detail === "roles" && h("div.key", { key: "key" }, key),
    scenario.questions.length > 0 && h("h3", { key: "questions" }, "Talk about it"),
    asked.length > 0 && h("ol", {}, ...asked.map((question) => h("li", {}, question))),
    more > 0 &&
      h("p", { key: "more" }, `The Debrief page has ${count(more, asked.length ? "more question" : "question")}.`),
    h("h3", { key: "notes" }, "Notes"),
    h("div.notes", { key: "space" }),
    h(
      "p.foot",
      { key: "foot" },
      "Feelings are the characters', as their avatars showed them, and say nothing of the pupils. ",
      fit.detail === "roles" && "The strongest reaction is to the line after which the others' feelings changed most.",
    ),
  );
}

/**
 * Whole names are tried before any is cut short, because two may begin alike.
 * @returns {Generator<Fit>}
 */
function* fits() {
  for (const mayClip of [false, true]) {
    for (const [detail, columns, points] of LAYOUTS.filter(([each]) => mayClip || each === "roles")) {
      yield { detail, columns, points, questions: MOST_QUESTIONS, mayClip };
    }
  }
  for (let questions = MOST_QUESTIONS - 1; questions >= 0; questions--) {
    yield { detail: "rooms", columns: 2, points: 8, questions, mayClip: true };
  }
}

/**
 * Draws it in `holder`, which is what the browser prints, and gives the same for a preview.
 * @param {HTMLElement} holder
 * @param {Class} lesson
 * @param {number} created
 * @param {RoomSummary[]} rooms
 */
export function fittedSheet(holder, lesson, created, rooms) {
  let description;
  for (const fit of fits()) {
    description = sheet(lesson, created, rooms, fit);
    draw(holder, [description]);
    const { scrollHeight, clientHeight } = /** @type {Element} */ (holder.firstElementChild);
    const isClipped = [...holder.querySelectorAll("th .clipped")].some((name) => name.scrollWidth > name.clientWidth);
    if (scrollHeight <= clientHeight && (fit.mayClip || !isClipped)) break;
  }
  return description;
}
