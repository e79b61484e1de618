// Every room at once, with the calls for all of them and the alerts.
import { button, menu, toggle, worded } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { unsentLines } from "../chat.js";
import { composer } from "../composer.js";
import { redraw } from "../screen.js";
import { recall, remember } from "../storage.js";
import { paragraphs, title } from "../widgets.js";
import { alerts } from "./alerts.js";
import { assistantPanel } from "./assistant.js";
import { headCount } from "./invitation.js";
import { calls, roomCard } from "./room.js";
import { remove } from "./seat.js";

/** @import { Director } from "../types.js" */

const STAGES_UP_TO = 4; // rooms. More fit on a laptop's screen only without them.
/** @type {boolean | null} */
let wantsStages = recall("localStorage", "stages");

/** @param {boolean} wanted */
function showStages(wanted) {
  wantsStages = wanted;
  remember("localStorage", "stages", wanted);
  redraw();
}

/** @param {Director} director */
function desk(director) {
  const { state, lesson, connection } = director;
  const [set, ...otherSets] = new Set(lesson.rooms.map((room) => room.set));
  /** @type {[string, string][]} */
  const sets = [
    ...(otherSets.length ? [/** @type {[string, string]} */ (["", "Various sets"])] : []),
    ...worded(Object.keys(state.sets)),
  ];
  const change = (/** @type {string} */ chosen) => chosen && connection.ask("set", { set: chosen });
  return h(
    "section.card.desk",
    { key: "desk", "aria-label": "All rooms" },
    h("h2.eyebrow", {}, "All rooms"),
    calls(director),
    menu(otherSets.length ? "" : set, sets, change, { "aria-label": "Set" }),
    composer({ label: "Speak to all rooms", draft: `class ${lesson.id}` }, (text) =>
      connection.outbox.sendLine("direct", { class: lesson.id, text }),
    ),
    unsentLines(connection.outbox, ({ fields }) => !lesson.rooms.some(({ id }) => id === fields.room)),
  );
}

/** @param {Director} director */
function stillChoosing(director) {
  const pupils = director.lesson.waiting.map(({ participant, number, online }) =>
    h(
      "li.row.spread",
      { key: participant },
      `Pupil ${number}${online ? "" : " (offline)"}`,
      button("Remove", () => remove(director, participant, `pupil ${number}`), {
        class: "small quiet",
        "aria-label": `Remove pupil ${number}`,
      }),
    ),
  );
  const summary = h("summary", {}, `Still choosing a role: ${pupils.length}`);
  return pupils.length > 0 && h("details.card", { key: "choosing" }, summary, h("ul", {}, pupils));
}

/** @param {Director} director */
function beforeAction({ lesson: { rooms, scenario } }) {
  const alone = "To rehearse alone, choose a role in a room, set it to Me, and call Action.";
  const advice = [h("h2", {}, "Before you start"), ...paragraphs(scenario.notes), h("p", {}, alone)];
  return rooms.every(({ phase }) => phase === "green_room") && h("section.aside", { key: "advice" }, advice);
}

/** @param {Director} director */
export function live(director) {
  const { lesson, connection } = director;
  const about = [!lesson.name.includes(lesson.scenario.title) && lesson.scenario.title, headCount(lesson)];
  const showsStages = wantsStages ?? lesson.rooms.length <= STAGES_UP_TO;
  const lines = connection.orderedLines();
  const rooms = lesson.rooms.map((room) =>
    roomCard(
      director,
      room,
      lines.filter((line) => line.room === room.id),
      showsStages,
    ),
  );
  return [
    h(
      "div.row",
      { key: "heading" },
      title(lesson.name),
      h("p.soft.gap", {}, about.filter(Boolean).join(" · ")),
      toggle("Show stages", showsStages, showStages),
      toggle("Hostile responses", lesson.hostile, (hostile) => connection.ask("settings", { hostile })),
      toggle("Touch", lesson.touch, (touch) => connection.ask("settings", { touch })),
      button("Add a room", () => connection.ask("add_room"), { class: "small" }),
    ),
    desk(director),
    h(
      "div.floor",
      { key: "floor" },
      h(
        "div.side",
        { key: "side" },
        alerts(connection, director.state),
        stillChoosing(director),
        assistantPanel(director),
        beforeAction(director),
      ),
      h("div.rooms", { key: "rooms", class: !showsStages && "compact" }, rooms),
    ),
  ];
}
