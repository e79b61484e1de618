// The pupil's page, from the join code to the debrief.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { forgetDrafts } from "../composer.js";
import { Connection } from "../connection.js";
import { announce, closeDialog, complain, confirmFirst, present, redraw } from "../screen.js";
import { watchStagesWith } from "../stage.js";
import { recall, remember, takeFromAddress } from "../storage.js";
import { brand, face, title, troubles } from "../widgets.js";
import { briefing, choosing } from "./casting.js";
import { directorOverlay, followDirector } from "./direction.js";
import { dressingRoom } from "./dressing.js";
import { followHelp, helpButton, helpNotice } from "./help.js";
import { joining } from "./joining.js";
import { afterCut, followReplay, inRoom } from "./room.js";
import { forgetSeat, saveSeat } from "./saved_seats.js";

/** @import { Actor, ActorConnection, ActorState } from "../types.js" */

const STEPS = {
  choosing: "Role",
  briefing: "Story",
  dressing: "Dressing room",
  green_room: "Green room",
  stage: "Stage",
};
const CALLS = { playing: "Action!", frozen: "Freeze!", debrief: "Cut!", green_room: "" };
/** @type {Record<string, string>} */
const ENDINGS = {
  removed: "The director has taken you out of this class. Talk to your teacher.",
  unknown: "That class is no longer open. Type a new code to join another.",
};

/** @type {ActorConnection | undefined} */
let connection;

/**
 * A tab keeps its own seat through a reload.
 * @param {string} token
 */
function enter(token) {
  connection?.close();
  const opened = /** @type {ActorConnection} */ (new Connection(token));
  connection = opened;
  if (recall("sessionStorage", "seat") !== token) forgetDrafts();
  remember("sessionStorage", "seat", token);
  for (const news of ["state", "beat"]) opened.on(news, () => (isOver(opened.state) ? forgetSeat : saveSeat)(token));
  watchStagesWith(token);
  followDirector(opened);
  followHelp(opened);
  followReplay(opened);
  let phase = "";
  opened.on("state", (/** @type {ActorState} */ { room }) => {
    if (phase && room && room.phase !== phase) announce(CALLS[room.phase]);
    phase = room?.phase ?? "";
  });
  opened.on("ended", (why) => {
    leave();
    complain(ENDINGS[why]);
  });
  redraw();
}

/** @param {ActorState | undefined} state */
function isOver(state) {
  return Boolean(state && (state.room ? [state.room] : state.rooms).every(({ phase }) => phase === "debrief"));
}

function leave() {
  if (connection) forgetSeat(connection.token);
  connection?.forgetUnsent();
  connection?.close();
  connection = undefined;
  remember("sessionStorage", "seat", null);
  forgetDrafts();
  joining.prepare();
  closeDialog();
}

/** @param {ActorState} state */
function wayOut({ step, room }) {
  const ask = () => confirmFirst("Leave this class?", "You will need a code to join again.", "Leave", leave);
  const isIdle = step === "choosing" || room.phase === "debrief";
  return isIdle && h("div.row", { key: "leave" }, button("Join another class", ask, { class: "quiet" }));
}

/** @param {Actor} actor */
function header(actor) {
  const { state } = actor;
  const here = state.step !== "ready" ? state.step : state.room.phase === "green_room" ? "green_room" : "stage";
  const steps = Object.entries(STEPS).map(([step, name]) => h("li", { "aria-current": step === here && "step" }, name));
  const who = state.role ? [face(state.palettes, state.look), h("bdi", {}, state.name)] : `Pupil ${state.number}`;
  return [
    brand(),
    h("ol.steps", { "aria-label": "Steps" }, steps),
    h("span.me", { key: "me" }, who),
    helpButton(actor),
  ];
}

/** @param {Actor} actor */
function screenOf(actor) {
  const { step, room } = actor.state;
  if (step !== "ready") return { name: step, main: { choosing, briefing, dressing: dressingRoom }[step](actor) };
  return room.phase === "debrief" ? { name: "debrief", main: afterCut(actor) } : { name: "room", main: inRoom(actor) };
}

/** @param {ActorState} state */
function lateness({ step, room }) {
  if (step === "ready" || !room || room.phase === "green_room") return false;
  const words =
    room.phase === "debrief" ? "Your group has finished." : "Your group has started. Join them when you can.";
  return h("p.notice", { key: "late" }, words);
}

present(() => {
  const plain = { title: "Greenroom", header: [brand()], notices: [] };
  if (!connection) return { ...plain, name: "joining", main: joining.screen(enter) };
  if (!connection.state) return { ...plain, name: "waiting", main: [title("Finding your class…")] };
  const actor = { connection, state: connection.state };
  const { name, main } = screenOf(actor);
  return {
    name,
    title: `${actor.state.scenario.title} · Greenroom`,
    header: header(actor),
    notices: [...(helpNotice(actor) ? [helpNotice(actor)] : troubles(connection)), lateness(actor.state)],
    main: [...main, wayOut(actor.state), directorOverlay(actor)],
  };
});

function arrive() {
  const [code, seat] = [takeFromAddress("code"), recall("sessionStorage", "seat")];
  if (code) joining.arriveWith(code, enter);
  else if (seat && !connection) enter(seat);
  else if (!connection) joining.prepare();
}
addEventListener("hashchange", arrive);
arrive();
