// With the group: the green room, the stage, and what comes after Cut.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { feelingTag, log, spokenLines, unsentLines } from "../chat.js";
import { composer } from "../composer.js";
import { replayPane } from "../debrief/pane.js";
import { Replay } from "../debrief/replay.js";
import { chooseFeeling } from "../feeling_choice.js";
import { closeDialog, openDialog } from "../screen.js";
import { stage } from "../stage.js";
import { feeling, partOf, phaseBadge, questions, story, title, unseen } from "../widgets.js";
import { others, roleCard } from "./casting.js";

/**
 * @import { PupilRequests } from "../../shared/requests.js"
 * @import { Line } from "../messages.js"
 * @import { Actor, ActorConnection } from "../types.js"
 */

const SHOWN_LINES = 300;
const MOST_WAITING = 3; // Or a burst of spam would drip into the room for minutes.
const ADVICE = {
  green_room: "Warm up: say hello as your character. The scene starts when the director calls Action.",
  playing: "Type what your character says. Your avatar acts it out.",
  frozen: "The director has frozen the scene. Wait for Action.",
  debrief: "",
  muted: "The director has muted you for now. You can still ask for help.",
  behind: "Wait until your earlier lines have been sent.",
};

/** @type {Replay} */
let replay;

/** @param {ActorConnection} connection */
export function followReplay(connection) {
  replay = new Replay(connection);
  connection.on("state", ({ room, viewpoint }) => {
    const shown = replay.wanted?.viewpoint;
    if (room?.phase !== "debrief" || (shown && shown !== viewpoint)) replay.close();
  });
}

/**
 * @param {Actor} actor
 * @param {Line} line
 */
function correct({ state, connection }, line) {
  const choose = async (/** @type {string} */ emotion) =>
    (await connection.ask("correct", { line: line.id, emotion })) && closeDialog();
  chooseFeeling("How did you mean it?", line, state.emotions, choose);
}

/**
 * @param {Actor} actor
 * @param {Line} line
 */
function reading(actor, line) {
  if (!line.mine || line.hidden || line.kind !== "say") return feelingTag(line);
  return h(
    "button.feeling",
    { type: "button", "data-family": line.family, onclick: () => correct(actor, line) },
    unseen(line.corrected ? "meant as " : "read as "),
    feeling(line.emotion),
    h("span.change", {}, " · change"),
  );
}

/** @param {Actor} actor */
export function inRoom(actor) {
  const { state, connection } = actor;
  const { room, scenario, palettes, muted } = state;
  const lines = connection
    .orderedLines()
    .filter(({ assistant, hidden }) => !(assistant && hidden)) // A step that was undone leaves no mark.
    .slice(-SHOWN_LINES);
  const stored = new Set(lines.map(({ key }) => key));
  /** @type {PupilRequests["say"]["typed_in"]} */
  const where = { room: room.id, role: state.role ?? "", place: room.phase === "green_room" ? "green_room" : "stage" };
  const look = (/** @type {Line} */ line) => room.cast.find(({ role }) => role === line.role)?.look;
  // The director may add an introduction while it is open.
  const body = () => [roleCard(state), ...story(connection.state?.scenario ?? scenario), others(state)];
  const read = () => openDialog({ title: scenario.title, body });
  const isWarmingUp = room.phase === "green_room";
  const isBehind = connection.outbox.unsent.filter(({ refused }) => !refused).length >= MOST_WAITING;
  const advice = ADVICE[muted ? "muted" : isBehind ? "behind" : room.phase];
  const usable = !muted && room.phase !== "frozen" && !isBehind;
  return [
    h(
      "div.frame",
      { key: "frame" },
      stage(state.stage, `On stage: ${room.cast.map(({ name }) => name).join(", ")}`),
      !isWarmingUp &&
        h(
          "p.call",
          { key: room.phase, "data-phase": room.phase, "aria-hidden": true },
          room.phase === "frozen" ? "Freeze" : "Action!",
        ),
    ),
    h("div.reminder", { key: "reminder" }, roleCard(state)),
    h(
      "section.card.talk",
      { key: "talk", "aria-label": "Chat" },
      h(
        "div.row",
        { key: "heading" },
        title(room.name),
        phaseBadge(room.phase),
        h("span.gap"),
        isWarmingUp && button("Outfit", () => connection.ask("back"), { key: "look", class: "small" }),
        button("Story", read, { key: "story", class: "small" }),
      ),
      log(
        "What has been said",
        spokenLines(lines, { scenario, palettes, look, tools: (line) => reading(actor, line) }),
        lines,
      ),
      unsentLines(
        connection.outbox,
        ({ fields }) => !stored.has(fields.key),
        ({ fields }) =>
          usable &&
          (fields.typed_in?.room ?? room.id) === room.id &&
          (fields.typed_in?.role ?? state.role) === state.role,
      ),
      h("p.advice", { role: "status", class: !usable && "stopped" }, advice),
      composer({ label: `Speak as ${state.name}`, draft: "line", usable, focus: true }, (text) =>
        connection.outbox.sendLine("say", { text, typed_in: where }),
      ),
    ),
  ];
}

/**
 * The pupil's replays: the one from another character's side comes first.
 * @param {Actor["state"]} state
 */
function replayChoices({ room, scenario, viewpoint }) {
  const choice = (/** @type {string} */ text, /** @type {string | null} */ side) => {
    const isShown = Boolean(replay.wanted) && replay.wanted?.viewpoint === side;
    const show = () => isShown || replay.load({ room: room.id, viewpoint: side }, replay.wanted ? replay.time : 0);
    const isOffered = !replay.wanted && side === viewpoint;
    return button(text, show, { key: text, class: (isShown || isOffered) && "primary", "aria-pressed": isShown });
  };
  const side = viewpoint && choice(`See it from ${partOf(scenario, viewpoint)?.name}'s side`, viewpoint);
  return h("div.row", { key: "choices" }, side, choice("Watch the replay", null));
}

/** @param {Actor} actor */
export function afterCut({ state, connection }) {
  return [
    h(
      "div.intro",
      {},
      h("p.eyebrow", {}, state.room.name),
      title("Cut! Well done."),
      h(
        "p.soft",
        {},
        `You are not ${state.name} any more. If anything in the scene has stayed with you, ask for help.`,
      ),
    ),
    unsentLines(
      connection.outbox,
      () => true,
      () => false,
    ),
    h(
      "div.briefing",
      { key: "after" },
      h(
        "section.card",
        { key: "replay", "aria-label": "Replay" },
        h("h2", { key: "heading" }, "Look back"),
        replayChoices(state),
        replay.wanted && replayPane(replay, state.room.name),
      ),
      questions(state.scenario),
    ),
  ];
}
