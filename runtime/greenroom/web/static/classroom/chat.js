// A room's talk, and the box to add to it.
import { button } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { showLatestLine } from "./chat_scroll.js";
import { face, feeling, partOf, unseen } from "./widgets.js";

/**
 * @import { Child, Properties } from "../shared/dom.js"
 * @import { Outbox, Unsent } from "./outbox.js"
 * @import { Line, Scenario } from "./messages.js"
 * @import { Look, Palettes } from "./types.js"
 *
 * @typedef {object} Setting
 * @property {Scenario} scenario
 * @property {Palettes} palettes
 * @property {(line: Line) => Look | undefined} [look] In place of the scenario's.
 * @property {(line: Line) => Child | Child[]} [tools] In place of the line's feeling.
 */

/** The assistant director is a program, and pupils must never take it for their teacher. */
export const ASSISTANT = "Assistant director (computer)";

/** @param {{ assistant?: boolean }} line A direction or a whisper. */
export function emblem({ assistant }) {
  return assistant ? robot() : clapperboard();
}

function robot() {
  return h(
    "svg.face",
    { viewBox: "-24 -24 48 48", "aria-hidden": true },
    h("circle", { r: 24, fill: "#2560ad" }),
    h("rect", { x: -13, y: -7, width: 26, height: 20, rx: 5, fill: "#fffdf8" }),
    h("path", { d: "M0-7v-7", stroke: "#fffdf8", "stroke-width": 2.5 }),
    h("circle", { cy: -15, r: 2.5, fill: "#fffdf8" }),
    h("path", { d: "M-5.500-2v4M5.500-2v4M-5 8h10", stroke: "#2560ad", "stroke-width": 3, "stroke-linecap": "round" }),
  );
}

function clapperboard() {
  return h(
    "svg.face.clapper",
    { viewBox: "-24 -24 48 48", "aria-hidden": true },
    h("circle", { r: 24, fill: "#262a36" }),
    h("rect", { x: -13, y: -3, width: 26, height: 16, rx: 2, fill: "#fffdf8" }),
    h("path", { d: "M-14-7l25-8 1.600 5-25 8z", fill: "#ffd257" }),
    h("path", { d: "M-7-9l4 4M0-11.500l4 4M7-14l4 4M-8 3h16M-8 8h9", stroke: "#262a36", "stroke-width": 2 }),
  );
}

/** @param {Line} line */
export function feelingTag({ emotion, family, hidden }) {
  const shown = emotion && emotion !== "neutral" && !hidden;
  return shown && h("span.feeling", { "data-family": family }, unseen(", "), feeling(emotion));
}

/**
 * @param {Line[]} lines
 * @param {Setting} setting
 */
export function spokenLines(lines, setting) {
  return lines.flatMap((line, index) => [
    line.place === "stage" && lines[index - 1]?.place === "green_room" && h("p.divider", { key: "action" }, "Action"),
    spokenLine(line, setting),
  ]);
}

/**
 * @param {Line} line
 * @param {Setting} setting
 */
function spokenLine(line, { scenario, palettes, look, tools }) {
  const hearer = partOf(scenario, line.to)?.name ?? (line.by ? "one pupil" : "you");
  const name = line.assistant ? ASSISTANT : line.name;
  const speaker = line.kind === "whisper" ? `${name}, only to ${hearer}` : name;
  return h(
    "div.line",
    {
      key: line.id,
      "data-kind": line.kind,
      class: [line.mine && "mine", line.hidden && "hidden", line.assistant && "from-assistant"]
        .filter(Boolean)
        .join(" "),
    },
    line.kind === "say" ? face(palettes, look?.(line) ?? partOf(scenario, line.role)?.look) : emblem(line),
    h("div.who", {}, h("bdi.name", {}, speaker), tools ? tools(line) : feelingTag(line), unseen(": ")),
    h("p.words", { dir: "auto" }, line.text || "The director hid this line."),
  );
}

/**
 * @param {string} label
 * @param {Child[]} entries
 * @param {Line[]} lines Those that the entries show.
 * @param {Properties} [properties]
 */
export function log(label, entries, lines, properties = {}) {
  const about = { key: "log", role: "log", "aria-label": label, tabindex: 0, "data-latest": lines.at(-1)?.id };
  const onclick = (/** @type {any} */ { target }) => showLatestLine(target);
  return [
    h("div.log", { ...about, ...properties }, entries),
    h("div.new-lines", { key: "new" }, h("button.small.primary", { type: "button", onclick }, "New lines")),
  ];
}

/**
 * @param {Outbox<any>} outbox
 * @param {(line: Unsent) => boolean} belongs
 * @param {(line: Unsent) => boolean} [couldBeSent] Whether trying again now is any use.
 */
export function unsentLines(outbox, belongs, couldBeSent = () => true) {
  const entries = outbox.unsent.filter(belongs).map((line) => {
    const choices = [
      h("span", { role: "alert" }, `Not sent. ${line.refused}`),
      couldBeSent(line) && button("Try again", () => outbox.retry(line), { key: "again", class: "small" }),
      button("Discard", () => outbox.discard(line), { key: "discard", class: "small" }),
    ];
    return h(
      "div.unsent",
      { key: line.fields.key, class: line.refused && "refused" },
      h("p.words", { dir: "auto" }, line.fields.text),
      h("div.row", {}, line.refused ? choices : "Sending…"),
    );
  });
  return h("div.outbox", { key: "outbox" }, entries);
}
