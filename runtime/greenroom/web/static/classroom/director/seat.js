// One role in one room: who has it, and what the director can do about that.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { composer } from "../composer.js";
import { closeDialog, openDialog, redraw } from "../screen.js";
import { count, face, paragraphs, partOf } from "../widgets.js";

/**
 * @import { Class, Room, Seat } from "../messages.js"
 * @import { Director } from "../types.js"
 * @typedef {(role: string) => void} Played Called when the director takes the part.
 */

const CASTS = {
  open: "A pupil, or the AI actor while it is empty",
  pupil: "A pupil, and nobody while it is empty",
  ai: "The AI actor",
  director: "Me",
  off: "Nobody: leave this role out",
};
/** @type {Record<string, string>} */
const STEPS = { briefing: "reading", dressing: "dressing" };

/** @type {Seat["cast"] | undefined} Shown as chosen until the server answers. */
let asked;

/** @param {Seat} seat */
function status({ participant, player, cast, online, muted, step, lines }) {
  if (!participant)
    return muted
      ? "muted"
      : { open: player ? "AI, free" : "free", pupil: "empty, free", ai: "AI", director: "you", off: "left out" }[cast];
  return !online ? "offline" : muted ? "muted" : (STEPS[step ?? ""] ?? (lines ? count(lines, "line") : "ready"));
}

/**
 * @param {Director} director
 * @param {number} participant
 * @param {string} who
 */
export function remove({ connection }, participant, who) {
  const confirm = async (/** @type {boolean} */ locking) => {
    if (locking && !(await connection.ask("settings", { locked: true }))) return;
    if (await connection.ask("remove", { participant })) closeDialog();
  };
  const body = () => [
    h("p", {}, "Their page leaves at once. They can join again with the code, unless you lock the class to newcomers."),
    h("p", {}, "If they have a part, it stays empty until you press it and choose who plays it."),
    h(
      "div.row.end",
      { key: "choices" },
      button("Cancel", closeDialog, { "data-focus": "" }),
      button("Remove", () => confirm(false), { class: "danger" }),
      button("Remove and lock", () => confirm(true), { class: "danger" }),
    ),
  ];
  openDialog({ title: `Remove ${who}?`, body });
}

/**
 * @param {Director} director
 * @param {number} participant
 * @param {string} name
 */
function whisperBox({ connection, lesson }, participant, name) {
  const whisper = (/** @type {string} */ text) => {
    connection.outbox.sendLine("whisper", { class: lesson.id, participant, text });
    closeDialog();
  };
  return composer(
    { label: `Whisper to ${name}`, draft: `pupil ${participant}`, verb: "Whisper", focus: true },
    whisper,
  );
}

/**
 * @param {Director} director
 * @param {number} room
 * @param {Seat} seat
 */
function forPupil(director, room, { role, name, number, participant, muted }) {
  if (participant === null) return [];
  const { connection } = director;
  return [
    whisperBox(director, participant, name),
    h(
      "div.row",
      { key: "measures" },
      button(muted ? "Unmute" : "Mute", () => connection.ask("mute", { room, role, muted: !muted })),
      button("Free the seat", () => connection.ask("unseat", { participant })),
      button("Remove from class", () => remove(director, participant, `pupil ${number}`), { class: "danger" }),
    ),
  ];
}

/**
 * @param {Director} director
 * @param {number} room
 * @param {Seat} seat
 * @param {Played} [played]
 */
function forEmptySeat({ connection }, room, { role, cast: stored }, played) {
  const now = asked ?? stored;
  const choices = /** @type {[Seat["cast"], string][]} */ (Object.entries(CASTS)).map(([cast, words]) => {
    const onchange = async () => {
      asked = cast;
      if ((await connection.ask("cast", { room, role, cast })) && cast === "director") played?.(role);
      if (asked === cast) asked = undefined;
      redraw();
    };
    const radio = h("input", {
      type: "radio",
      name: "cast",
      checked: cast === now,
      onchange,
      "data-focus": cast === now && "",
    });
    return h("label.toggle", {}, radio, words);
  });
  return [
    h("fieldset", {}, h("legend", {}, "Played by"), h("div.stack", {}, choices)),
    h(
      "div.row",
      { key: "everywhere" },
      button(
        "Do the same in every room",
        async () => (await connection.ask("cast", { role, cast: now })) && closeDialog(),
      ),
    ),
  ];
}

/**
 * @param {Director} director
 * @param {number} room
 * @param {string} role
 * @param {Played} [played]
 */
function openSeat(director, room, role, played) {
  const { connection, lesson, state } = director;
  const part = partOf(lesson.scenario, role);
  const body = () => {
    const seat = connection.state?.class?.rooms.find(({ id }) => id === room)?.seats.find((each) => each.role === role);
    if (!seat) return [];
    const who = seat.participant !== null && h("b", {}, `Pupil ${seat.number}, ${status(seat)}. `);
    return [
      h("div.row.nowrap", { key: "who" }, face(state.palettes, part?.look), h("p", {}, who, part?.description)),
      ...(seat.participant ? forPupil(director, room, seat) : forEmptySeat(director, room, seat, played)),
      part?.card && h("div.aside", { key: "card" }, h("p.eyebrow", {}, "Role card"), paragraphs(part.card)),
    ];
  };
  openDialog({ title: `${part?.name} in ${lesson.rooms.find(({ id }) => id === room)?.name}`, body });
}

/**
 * @param {Class} lesson
 * @param {number | null} participant
 * @returns {{ number: number | null, room?: number, role?: string } | undefined} Nothing, if they are not in the class.
 */
export function whereIs({ rooms, waiting }, participant) {
  const seats = rooms.flatMap(({ id, seats }) => seats.map((seat) => ({ ...seat, room: id })));
  return [...seats, ...waiting].find((each) => participant && each.participant === participant);
}

/**
 * @param {Director} director
 * @param {number} participant
 */
export function openPupil(director, participant) {
  const { number, room, role } = whereIs(director.lesson, participant) ?? {};
  if (room && role) return openSeat(director, room, role);
  const body = () => [
    h("p", {}, "They have no role at the moment."),
    whisperBox(director, participant, `pupil ${number}`),
  ];
  return openDialog({ title: `Pupil ${number}`, body });
}

/**
 * @param {Director} director
 * @param {Room} room
 * @param {Seat} seat
 * @param {Played} played
 */
export function seatButton(director, room, seat, played) {
  const { state, lesson } = director;
  const flagged = lesson.alerts.some((alert) => alert.room === room.id && alert.role === seat.role);
  const isTroubled = seat.muted || (seat.participant && !seat.online);
  return h(
    "button.seat",
    {
      key: seat.role,
      type: "button",
      "data-player": seat.participant ? "actor" : (seat.player ?? "none"),
      class: [flagged && "flagged", isTroubled && "troubled"].filter(Boolean).join(" "),
      onclick: () => openSeat(director, room.id, seat.role, played),
    },
    face(state.palettes, partOf(lesson.scenario, seat.role)?.look),
    h("b", {}, seat.name),
    h("small", {}, status(seat)),
  );
}
