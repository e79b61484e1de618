// The director's words, laid over whatever the pupil is doing.
import { button } from "../../studio/controls.js";
import { h } from "../../studio/dom.js";
import { clapperboard } from "../chat.js";
import { announce, redraw } from "../screen.js";

/**
 * @import { Connection } from "../connection.js"
 * @import { Actor, ActorState } from "../types.js"
 */

const SHOWN_MS = 20000; // A whisper stays until it is put away.

/** @type {number | undefined} */
let shown;

/** @param {number} id */
function putAway(id) {
  if (shown === id) shown = undefined;
  redraw();
}

/** @param {Connection<ActorState>} connection */
export function followDirector(connection) {
  connection.on("line", ({ line, isNew }) => {
    if (!isNew || line.kind === "say") return;
    shown = line.id;
    if (line.kind === "direction") setTimeout(() => putAway(line.id), SHOWN_MS);
    // With the group, the chat reads it out.
    if (connection.state?.step !== "ready" || connection.state.room.phase === "debrief")
      announce(`Director: ${line.text}`);
  });
}

/** @param {Actor} actor */
export function directorOverlay({ connection }) {
  const line = connection.lines.get(shown ?? -1);
  if (!line || line.hidden) return null;
  const speaker = line.kind === "whisper" ? "Director, only to you" : "The director says";
  return h(
    "aside.overlay",
    { key: line.id, "data-kind": line.kind, "aria-label": "From the director" },
    clapperboard(),
    h("div", {}, h("p.eyebrow", {}, speaker), h("p.words", { dir: "auto" }, line.text)),
    button("Got it", () => putAway(line.id), { class: "small" }),
  );
}
