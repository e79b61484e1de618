// What the projector can show. Nobody scrolls it, so each screen fits the window.
import { h } from "../../shared/dom.js";
import { ASSISTANT, feelingTag } from "../chat.js";
import { clock, timeline } from "../debrief/charts.js";
import { differences, whatIf } from "../debrief/differences.js";
import { sideBadge } from "../debrief/side.js";
import { invitation, joinedAndReady } from "../invitation.js";
import { stage } from "../stage.js";
import { phaseBadge, questions, title } from "../widgets.js";

/**
 * @import { Child } from "../../shared/dom.js"
 * @import { Connection } from "../connection.js"
 * @import { Line, ProjectorState } from "../messages.js"
 * @import { Debrief } from "../types.js"
 * @typedef {{ name: string, debrief: Debrief | null }} Shown
 */

/** @type {Map<number, number>} For each replay, its time in seconds. */
const times = new Map();

/** @param {Connection<ProjectorState, {}>} connection */
export function followClocks(connection) {
  times.clear();
  connection.on("replay", ({ replay, time }) => times.set(replay, time));
}

/** @param {ProjectorState} state */
function code({ invitation: way }) {
  const status = way && (way.locked ? "Joining is locked." : joinedAndReady(way.joined, way.ready));
  return [title("Join the class", { class: "unseen" }), way && invitation(way, status ?? "")];
}

/** @param {Line} line */
function caption(line) {
  return h(
    "li.line",
    { key: line.id, "data-kind": line.kind, class: line.assistant && "from-assistant" },
    h("div.who", {}, h("bdi.name", {}, line.assistant ? ASSISTANT : line.name), feelingTag(line)),
    h("p.words", { dir: "auto" }, line.text),
  );
}

/** @param {ProjectorState} state */
function room({ room: shown }) {
  if (!shown) return [];
  return [
    h("div.row", { key: "heading" }, title(shown.name), phaseBadge(shown.phase)),
    h(
      "div.columns",
      { key: "columns" },
      h("div.frame", {}, stage(shown.stage, `The stage of ${shown.name}`)),
      h("ol.card.captions", { "aria-label": "The latest lines" }, shown.lines.map(caption)),
    ),
  ];
}

/**
 * @param {Shown} shown
 * @param {string} name
 * @param {boolean} hasTimeline
 */
function replay({ debrief }, name, hasTimeline) {
  if (!debrief) return h("section.replay", {}, h("h2", {}, name), h("div.placeholder", {}, "Preparing the replay…"));
  const time = times.get(debrief.replay) ?? 0;
  return h(
    "section.replay",
    {},
    h("h2", {}, name, h("span.clock", {}, ` ${clock(time)} / ${clock(debrief.duration)}`)),
    sideBadge(debrief, time),
    h("div.frame", { key: "frame" }, stage(debrief.stage, `The replay of ${name}`)),
    hasTimeline && timeline({ time }, debrief),
  );
}

/**
 * With one difference for each role, which leaves room for the stages.
 * @param {Debrief} debrief
 */
function inBrief(debrief) {
  const all = debrief.differences;
  if (!all) return debrief;
  const feelings = all.feelings.filter((each) => each === all.feelings.find(({ role }) => role === each.role));
  const unfelt = all.deeds.filter((each) => feelings.every(({ role }) => role !== each.role));
  const deeds = unfelt.filter((each) => each === unfelt.find(({ role }) => role === each.role));
  return { ...debrief, differences: { ...all, feelings, deeds } };
}

/** @param {ProjectorState} state */
function debriefing(state) {
  const [first, second] = /** @type {Shown[]} */ (/** @type {unknown} */ (state.replays));
  if (!first) return talk(state);
  if (!second) {
    const columns = h("div.columns", { key: "one" }, replay(first, first.name, true), questions(state));
    return [title("Debrief", { class: "unseen" }), columns];
  }
  const change = second.debrief && whatIf(second.debrief);
  const names = change ? [`${first.name}, as played`, `${second.name}, with the change`] : [first.name, second.name];
  return [
    title(change || "Debrief", { class: !change && "unseen" }),
    h("div.columns.even", { key: "two" }, replay(first, names[0], !change), replay(second, names[1], !change)),
    second.debrief && differences(inBrief(second.debrief)),
  ];
}

/** @param {ProjectorState} state */
function talk(state) {
  const asked = questions(state);
  return [title("Debrief", { class: asked && "unseen" }), asked && h("div.alone", {}, asked)];
}

/** @type {Record<ProjectorState["show"], (state: ProjectorState) => Child[]>} */
export const SCREENS = {
  nothing: () => [title("Nothing is being shown", { class: "unseen" })],
  code,
  room,
  debrief: debriefing,
  questions: talk,
};
