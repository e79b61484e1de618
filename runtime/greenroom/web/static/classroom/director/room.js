// One room, as the director sees it.
import { button, menu, worded } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { capital } from "../../shared/words.js";
import { feelingTag, log, spokenLines, unsentLines } from "../chat.js";
import { composer } from "../composer.js";
import { openDialog, redraw } from "../screen.js";
import { stage } from "../stage.js";
import { recall, remember } from "../storage.js";
import { control, phaseBadge } from "../widgets.js";
import { suggestion } from "./assistant.js";
import { seatButton } from "./seat.js";

/**
 * @import { Line, Room } from "../messages.js"
 * @import { Director } from "../types.js"
 */

const LATEST_LINES = 30;
/** @type {Map<number, string>} For each room, how the director speaks: "", "say ROLE" or "whisper PARTICIPANT". */
const voices = new Map(recall("sessionStorage", "voices"));
/** @type {Set<number>} */
const unrolled = new Set();

/**
 * Action, Freeze and Cut.
 * @param {Director} director
 * @param {Room} [room] All of them, if it is left out.
 */
export function calls({ lesson, connection }, room) {
  const phases = (room ? [room] : lesson.rooms).map(({ phase }) => phase);
  const any = (/** @type {string[]} */ ...wanted) => phases.some((phase) => wanted.includes(phase));
  /** @type {["action" | "freeze" | "cut", boolean][]} */
  const all = [
    ["action", any("green_room", "frozen") || !any("playing")],
    ["freeze", any("playing")],
    ["cut", any("playing", "frozen")],
  ];
  // One room is either playing or not, so one button serves for both.
  const offered = all.filter(([verb, usable]) => !room || usable || verb === "cut");
  const buttons = offered.map(([verb, usable]) =>
    control(capital(verb), usable, () => connection.ask(verb, { room: room?.id }), {
      class: room ? `small ${verb}` : verb,
    }),
  );
  return h("div.calls", { key: "calls" }, buttons);
}

/**
 * @param {Director} director
 * @param {number} id
 */
function openRoom({ connection, state, lesson }, id) {
  const body = () => {
    const room = connection.state?.class?.rooms.find((each) => each.id === id);
    if (!room) return [];
    const sets = menu(room.set, worded(Object.keys(state.sets)), (set) => connection.ask("set", { room: id, set }));
    const command = h("input.command", {
      readonly: true,
      value: room.projector,
      onfocus: (event) => event.target.select(),
    });
    return [
      h("label.field", {}, "Set", sets),
      h("small", {}, state.sets[room.set]),
      h("label.field", {}, "To show this room in a window of its own, run this in a terminal", command),
    ];
  };
  openDialog({ title: lesson.rooms.find((each) => each.id === id)?.name ?? "", body });
}

/**
 * @param {Director} director
 * @param {Room} room
 */
function microphone({ connection, lesson }, room) {
  /** @type {[string, string][]} */
  const options = [["", "To the room"]];
  for (const { role, name, player, participant } of room.seats) {
    if (player === "director") options.push([`say ${role}`, `As ${name}`]);
    if (participant) options.push([`whisper ${participant}`, `Whisper to ${name}`]);
  }
  // A whisper for someone who has left must never fall back to the whole room.
  const voice = voices.get(room.id) ?? options.find(([value]) => value.startsWith("say"))?.[0] ?? "";
  const chosen = options.find(([value]) => value === voice);
  if (!chosen) options.push([voice, "Choose again"]);
  const [verb, who] = voice.split(/ (.*)/);
  const place = room.phase === "green_room" ? "green_room" : "stage";
  const send = (/** @type {string} */ text) => {
    const line = { class: lesson.id, text };
    if (verb === "say") connection.outbox.sendLine(verb, { ...line, room: room.id, role: who, place });
    else if (verb === "whisper") connection.outbox.sendLine(verb, { ...line, participant: Number(who) });
    else connection.outbox.sendLine("direct", { ...line, room: room.id });
  };
  const choose = (/** @type {string} */ value) => speakIn(room.id, value);
  const before = menu(voice, options, choose, { "aria-label": "How to speak" });
  return composer(
    {
      label: voice && chosen ? chosen[1] : `Speak to ${room.name}`,
      draft: `room ${room.id}`,
      before,
      usable: Boolean(chosen),
    },
    send,
  );
}

/**
 * @param {number} room
 * @param {string} voice
 */
function speakIn(room, voice) {
  voices.set(room, voice);
  remember("sessionStorage", "voices", [...voices]);
  redraw();
}

/**
 * @param {Director} director
 * @param {Room} room
 * @param {Line[]} lines
 * @param {boolean} showsStage
 */
export function roomCard(director, room, lines, showsStage) {
  const { state, lesson, connection } = director;
  const alerts = lesson.alerts.filter((alert) => alert.room === room.id);
  const shown = unrolled.has(room.id) ? lines : lines.slice(-LATEST_LINES);
  const unroll = () => {
    unrolled.add(room.id);
    redraw();
  };
  const tools = (/** @type {Line} */ line) => {
    const [verb, hidden] = line.hidden ? ["Show", false] : ["Hide", true];
    const about = { class: "small quiet hide", "aria-label": `${verb}: ${line.text}` };
    return [
      line.by === "ai" && h("span.tag", { key: "ai" }, "AI"),
      line.kind === "whisper" && !line.acknowledged && h("span.tag", { key: "unread" }, "unread"),
      line.hidden ? h("span.tag", { key: "hidden" }, "hidden") : feelingTag(line),
      button(verb, () => connection.ask("hide", { line: line.id, hidden }), about),
    ];
  };
  const entries = [
    shown.length < lines.length && button("Show earlier lines", unroll, { class: "small quiet" }),
    ...spokenLines(shown, { scenario: lesson.scenario, palettes: state.palettes, tools }),
  ];
  const played = (/** @type {string} */ role) => speakIn(room.id, `say ${role}`);
  const marks = [alerts.some(({ urgent }) => urgent) && "urgent", lesson.assistant.need?.room === room.id && "needed"];
  return h(
    "section.card.room",
    { key: room.id, "aria-label": room.name, "data-room": room.id, class: marks.filter(Boolean).join(" ") },
    h(
      "div.row",
      { key: "heading" },
      h("h2", { tabindex: -1 }, room.name),
      phaseBadge(room.phase),
      h("span.gap"),
      calls(director, room),
      button("⋯", () => openRoom(director, room.id), {
        class: "small",
        "aria-label": "Set and projector",
        title: "Set and projector",
      }),
    ),
    showsStage && h("div.frame", { key: "frame" }, stage(room.stage, `The stage of ${room.name}`, "light")),
    h(
      "div.seats",
      { key: "seats" },
      room.seats.map((seat) => seatButton(director, room, seat, played)),
    ),
    // Many rooms read aloud at once would be noise, so only alerts are announced.
    log(`What has been said in ${room.name}`, entries, lines, { "aria-live": "off" }),
    unsentLines(
      connection.outbox,
      ({ fields }) => fields.room === room.id,
      () => room.phase !== "debrief",
    ),
    suggestion(director, room),
    microphone(director, room),
  );
}
