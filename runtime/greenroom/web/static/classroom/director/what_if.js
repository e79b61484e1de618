// Asking for the same words with something changed: a relationship, or how a line was felt.
import { button, form, menu } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { withArticle } from "../../shared/words.js";
import { clock } from "../debrief/charts.js";
import { chooseFeeling } from "../feeling_choice.js";
import { closeDialog, complain, openDialog } from "../screen.js";
import { feeling, partOf } from "../widgets.js";
import { isKeptOff } from "./omitted_lines.js";

/**
 * @import { Wanted } from "../debrief/replay.js"
 * @import { Line } from "../messages.js"
 * @import { Director } from "../types.js"
 * @typedef {(wanted: Wanted, time?: number) => void} Vary Shows that replay beside the scene as played.
 */

const RUN_UP = 1; // seconds before a changed line

/** @param {Wanted | undefined} wanted */
export function isVaried(wanted) {
  return Boolean(wanted?.everyone || wanted?.pairs?.length || wanted?.feelings?.length);
}

/**
 * @param {Director} director
 * @param {Wanted} wanted
 * @param {Vary} vary
 */
function changeRelationship({ state, lesson }, wanted, vary) {
  const choice = (
    /** @type {string} */ name,
    /** @type {string} */ label,
    /** @type {string[][]} */ options,
    first = 0,
  ) => {
    const all = options.map(([value, text], index) => h("option", { value, selected: index === first }, text));
    return h("label.field", {}, label, h("select", { name }, all));
  };
  const people = lesson.scenario.roles.map(({ role, name }) => [role, name]);
  const kinds = Object.entries(state.kinds).map(([kind, meaning]) => [kind, `${withArticle(kind)}: ${meaning}`]);
  const apply = (/** @type {Record<string, string>} */ { role, to, kind }) => {
    if (role === to) return complain("Choose two different characters.");
    const others = (wanted.pairs ?? []).filter((pair) => pair.role !== role || pair.to !== to);
    closeDialog();
    vary({ ...wanted, pairs: [...others, { role, to, kind }] });
  };
  const body = () => [
    form(
      "form.stack",
      apply,
      choice("role", "What if", people),
      choice("to", "responded to", people, 1),
      choice("kind", "as", kinds),
      h("div.row.end", {}, h("button.primary", {}, "Replay it that way")),
    ),
  ];
  openDialog({ title: "Change one relationship", body });
}

/**
 * @param {Director} director
 * @param {Wanted} wanted
 * @param {Vary} vary
 * @param {Line} line
 */
export function feelingButton({ state, connection }, wanted, vary, line) {
  const choose = (/** @type {string} */ emotion) => {
    const others = (wanted.feelings ?? []).filter((each) => each.line !== line.id);
    const isAsPlayed = emotion === connection.lines.get(line.id)?.emotion;
    closeDialog();
    vary({ ...wanted, feelings: isAsPlayed ? others : [...others, { line: line.id, emotion }] }, line.time - RUN_UP);
  };
  const ask = () => chooseFeeling(`What if ${line.name} had felt…`, line, state.emotions, choose);
  return button("What if…", ask, { key: "feeling", class: "small quiet", "aria-label": `What if: ${line.text}` });
}

/**
 * A button that undoes each change.
 * @param {Director} director
 * @param {Wanted} wanted
 * @param {Vary} vary
 */
function undoButtons({ lesson, connection }, wanted, vary) {
  const { pairs = [], feelings = [] } = wanted;
  const name = (/** @type {string} */ role) => partOf(lesson.scenario, role)?.name;
  const undo = (/** @type {string} */ words, /** @type {Partial<Wanted>} */ rest) =>
    button(`${words} ×`, () => vary({ ...wanted, ...rest }), { class: "small", "aria-label": `Undo: ${words}` });
  return [
    ...pairs.map((pair) =>
      undo(`${name(pair.role)} is ${withArticle(pair.kind)} to ${name(pair.to)}`, {
        pairs: pairs.filter((each) => each !== pair),
      }),
    ),
    ...feelings.map((change) => {
      const line = connection.lines.get(change.line);
      const words =
        line && !isKeptOff(line)
          ? `${line.name} is ${feeling(change.emotion)} at ${clock(line.time)}`
          : "A line that is kept off";
      return undo(words, { feelings: feelings.filter((each) => each !== change) });
    }),
  ];
}

/**
 * @param {Director} director
 * @param {Wanted} wanted
 * @param {Vary} vary
 */
export function whatIfControls(director, wanted, vary) {
  /** @type {[string, string][]} */
  const kinds = Object.keys(director.state.kinds).map((kind) => [kind, `Everyone is ${withArticle(kind)}`]);
  return [
    menu(
      wanted.everyone ?? "",
      [["", "Relationships as played"], ...kinds],
      (kind) => vary({ ...wanted, everyone: kind || undefined }),
      { key: "kinds", "aria-label": "Relationships" },
    ),
    button("Change a relationship…", () => changeRelationship(director, wanted, vary), { key: "pair" }),
    ...undoButtons(director, wanted, vary),
  ];
}
