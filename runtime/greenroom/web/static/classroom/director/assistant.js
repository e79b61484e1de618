// The assistant director: its mode, the room that needs the teacher most, its suggestions and its steps.
import { button, menu } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { openDialog } from "../screen.js";
import { count, partOf } from "../widgets.js";

/**
 * @import { Child } from "../../shared/dom.js"
 * @import { Assistant, AssistantStep, Room } from "../messages.js"
 * @import { Director } from "../types.js"
 */

/** @type {[Assistant["mode"], string][]} */
const MODES = [
  ["off", "Off"],
  ["suggest", "Suggests"],
  ["act", "Acts"],
];
const ABOUT = {
  off: "It can prompt quiet pupils, bring in those who are ignored, move a stalled scene on and cool a row.",
  suggest: "Its suggestions appear in each room. Pupils see nothing until you send one.",
  act: "It speaks to pupils under its own name. It leaves disclosures to you.",
};
const KINDS = { prompt: "Prompt", include: "Bring in", turn: "Next turn", cool: "Cool a row" };
const NOT_SENT = { suggested: "Suggested", declined: "Declined", lapsed: "Not sent in time", sent: "" };

/**
 * @param {Director} director
 * @param {number} id
 */
function roomName({ lesson }, id) {
  return lesson.rooms.find((room) => room.id === id)?.name ?? "";
}

/**
 * @param {Director} director
 * @param {AssistantStep} step
 * @returns {Child[]}
 */
function particulars({ lesson }, { reason, text, is_whisper, to }) {
  const hearer = is_whisper ? `Only to ${partOf(lesson.scenario, to)?.name ?? "one pupil"}: ` : "To the room: ";
  return [h("p", {}, reason), h("blockquote", { dir: "auto" }, h("b", {}, hearer), text)];
}

/**
 * @param {Director} director
 * @param {AssistantStep} step
 */
function entry(director, step) {
  const { connection } = director;
  const line = connection.lines.get(step.line ?? -1);
  const [verb, outcome] = line?.hidden ? ["Put back", "Undone"] : ["Undo", NOT_SENT[step.status]];
  const when = new Date(1000 * step.at).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  const toggle = () => line && connection.ask("hide", { line: line.id, hidden: !line.hidden });
  return h(
    "li.step",
    { key: step.id, class: outcome && "not-standing" },
    h(
      "div.row.nowrap",
      {},
      h("p.gap", {}, h("b", {}, KINDS[step.kind]), h("small", {}, ` ${roomName(director, step.room)} · ${when}`)),
      outcome && h("span.tag", {}, outcome),
      line && button(verb, toggle, { key: "undo", class: "small", "aria-label": `${verb}: ${step.reason}` }),
    ),
    particulars(director, step),
  );
}

/** @param {Director} director */
async function showAllSteps(director) {
  /** @type {{ steps: AssistantStep[] } | undefined} */
  const answer = await director.connection.ask("steps");
  const entries = () => answer?.steps.map((step) => entry(director, step)) ?? [];
  if (answer) openDialog({ title: "The assistant's steps", body: () => [h("ul.stack", {}, entries())] });
}

/** @param {number} id */
function goToRoom(id) {
  const card = document.querySelector(`[data-room="${id}"]`);
  card?.scrollIntoView({ block: "center" });
  card?.querySelector("h2")?.focus({ preventScroll: true });
}

/** @param {Director} director */
function mostNeeded(director) {
  const { need } = director.lesson.assistant;
  const words = need && [
    button(`${roomName(director, need.room)} needs you most`, () => goToRoom(need.room), { class: "small quiet" }),
    h("p", {}, need.reason),
  ];
  return h("div.need", { key: "need", class: need && "felt" }, words ?? h("p", {}, "No room stands out just now."));
}

/** @param {Director} director */
export function assistantPanel(director) {
  const { mode, suggestions, sent, steps } = director.lesson.assistant;
  const choose = (/** @type {string} */ wanted) =>
    director.connection.ask("assistant", { mode: /** @type {Assistant["mode"]} */ (wanted) });
  const waiting = suggestions.map(({ room }) =>
    button(roomName(director, room), () => goToRoom(room), { key: room, class: "small" }),
  );
  const entries = sent.map((step) => entry(director, step));
  return h(
    "section.card.assistant",
    { key: "assistant", "aria-label": "Assistant director" },
    h(
      "div.row.spread.nowrap",
      { key: "heading" },
      h("h2", {}, "Assistant director"),
      menu(mode, MODES, choose, { "aria-label": "What the assistant director does" }),
    ),
    h("small", {}, ABOUT[mode]),
    mode !== "off" && mostNeeded(director),
    waiting.length > 0 && h("div.row", { key: "waiting" }, `${count(waiting.length, "suggestion")} waiting:`, waiting),
    entries.length > 0 && h("ul.stack", {}, entries),
    steps > sent.length + suggestions.length &&
      button(`All ${count(steps, "step")}…`, () => showAllSteps(director), { class: "small quiet" }),
  );
}

/**
 * It stands under the room's talk, which the teacher needs in order to judge it.
 * @param {Director} director
 * @param {Room} room
 */
export function suggestion(director, room) {
  const step = director.lesson.assistant.suggestions.find((each) => each.room === room.id);
  if (!step) return null;
  const answer = (/** @type {boolean} */ send) => () => director.connection.ask("suggestion", { step: step.id, send });
  return h(
    "div.step",
    { key: step.id, role: "group", "aria-label": `Suggestion for ${room.name}` },
    h(
      "div.row.nowrap",
      {},
      h("b.gap", {}, `Suggestion: ${KINDS[step.kind].toLowerCase()}`),
      button("Send it", answer(true), { class: "small primary" }),
      button("Decline", answer(false), { class: "small" }),
    ),
    particulars(director, step),
  );
}
