// The director's words, laid over whatever the pupil is doing.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { ASSISTANT, emblem } from "../chat.js";
import { announce, redraw } from "../screen.js";

/**
 * @import { Actor, ActorConnection, ActorState } from "../types.js"
 * @typedef {{ id: number, text: string, assistant?: boolean }} Told
 */

const SHOWN_MS = 20000; // for a direction. The server keeps a whisper until the pupil has put it away.

/** @type {number | undefined} */
let direction;

/** @param {number} id */
function putAway(id) {
  if (direction === id) direction = undefined;
  redraw();
}

/** @param {ActorConnection} connection */
export function followDirector(connection) {
  // With the group, the chat reads it out.
  const readOut = (/** @type {Told} */ { text, assistant }) =>
    (connection.state?.step !== "ready" || connection.state.room.phase === "debrief") &&
    announce(`${assistant ? ASSISTANT : "Director"}: ${text}`);
  connection.on("line", ({ line, isNew }) => {
    if (!isNew || line.kind !== "direction") return;
    direction = line.id;
    setTimeout(() => putAway(line.id), SHOWN_MS);
    readOut(line);
  });
  const heard = new Set();
  connection.on("state", (/** @type {ActorState} */ { whispers }) => {
    for (const whisper of whispers) {
      if (!heard.has(whisper.id)) readOut(whisper);
      heard.add(whisper.id);
    }
  });
}

/**
 * @param {"whisper" | "direction"} kind
 * @param {Told} line
 * @param {() => unknown} done
 */
function overlay(kind, { id, text, assistant }, done) {
  const [toOne, toAll] = assistant ? [ASSISTANT, ASSISTANT] : ["Director", "The director says"];
  const speaker = kind === "whisper" ? `${toOne}, only to you` : toAll;
  const label = assistant ? "From the assistant director" : "From the director";
  return h(
    "aside.overlay",
    { key: id, "data-kind": kind, "aria-label": label, class: assistant && "from-assistant" },
    emblem({ assistant }),
    h("div.gap", {}, h("p.eyebrow", {}, speaker), h("p.words", { dir: "auto" }, text)),
    button("Got it", done, { class: "small" }),
  );
}

/**
 * The latest direction, and the oldest whisper that is unread.
 * @param {Actor} actor
 */
export function directorOverlay({ state, connection }) {
  const { signals } = connection;
  const read = signals.waiting("acknowledge").map(({ line }) => line);
  const whisper = state.whispers.find(({ id }) => !read.includes(id));
  const line = connection.lines.get(direction ?? -1);
  return h(
    "div.overlays",
    { key: "overlays" },
    line && !line.hidden && overlay("direction", line, () => putAway(line.id)),
    whisper && overlay("whisper", whisper, () => signals.send("acknowledge", { line: whisper.id })),
  );
}
