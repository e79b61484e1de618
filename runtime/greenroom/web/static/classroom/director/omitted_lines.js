// Lines that the debrief leaves out: those that an alert flagged, and those that were hidden.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { clock } from "../debrief/charts.js";
import { confirmFirst, openDialog } from "../screen.js";

/**
 * @import { Line } from "../messages.js"
 * @import { Director } from "../types.js"
 */

/** @param {Line} line */
export function isKeptOff({ kind, place, hidden, flagged, approved }) {
  return kind === "say" && place === "stage" && Boolean(hidden || (flagged && !approved));
}

/**
 * @param {Director} director
 * @param {Line} line
 */
export function hideButton({ connection }, { id, text }) {
  const about = { class: "small quiet", "aria-label": `Hide: ${text}` };
  return button("Hide", () => connection.ask("hide", { line: id, hidden: true }), about);
}

/**
 * @param {Director} director
 * @param {Line} line
 */
function entry({ connection, lesson }, line) {
  const show = async () => {
    if (line.flagged && !(await connection.ask("approve", { line: line.id, approved: true }))) return;
    if (line.hidden) await connection.ask("hide", { line: line.id, hidden: false });
  };
  const keepOff = () =>
    connection.ask(line.flagged ? "approve" : "hide", {
      line: line.id,
      ...(line.flagged ? { approved: false } : { hidden: true }),
    });
  const where = `${lesson.rooms.find(({ id }) => id === line.room)?.name}, ${clock(line.time)}`;
  const why = [line.flagged && "flagged by an alert", line.hidden && "hidden"].filter(Boolean);
  return h(
    "li.row.spread.nowrap",
    { key: line.id },
    h(
      "div",
      {},
      h("p", {}, h("bdi.name", {}, line.name), " ", h("small", {}, [where, ...why].join(" · "))),
      h("blockquote", { dir: "auto" }, line.text),
    ),
    button(isKeptOff(line) ? "Put it in" : "Keep it off", isKeptOff(line) ? show : keepOff, { class: "small" }),
  );
}

/** @param {Director} director */
function review(director) {
  const { lines } = director.connection;
  // Fixed while the dialog is open, so that no entry moves under the pointer.
  const listed = [...lines.values()].filter((line) => isKeptOff({ ...line, approved: false })).map(({ id }) => id);
  const body = () => [
    h(
      "p",
      {},
      listed.length ? "A line that you put in reaches every replay and video, pupils' too." : "There are none.",
    ),
    h(
      "ul.stack",
      {},
      listed.flatMap((id) => lines.get(id) ?? []).map((line) => entry(director, line)),
    ),
  ];
  openDialog({ title: "Lines kept off the debrief", body });
}

/**
 * It looks the same whether there are any or not, because the class can see it.
 * @param {Director} director
 */
export function keptOffButton(director) {
  const warning = "Lines that an alert flagged, or that you hid, are left out of replays. They may be private.";
  const ask = () => confirmFirst("Is the projector off?", warning, "Show them to me", () => review(director));
  return button("Lines kept off…", ask, { key: "kept off", class: "quiet" });
}
