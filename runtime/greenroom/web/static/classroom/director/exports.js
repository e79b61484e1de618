// Taking a class's work away as text, a spreadsheet or a video.
import { button, menu, toggle } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { redraw } from "../screen.js";
import { summaryButton } from "./summary.js";
import { isVaried } from "./what_if.js";

/**
 * @import { Replay } from "../debrief/replay.js"
 * @import { Director } from "../types.js"
 */

let [chosen, full] = ["", false];

/** @param {string} url */
function download(url) {
  Object.assign(document.createElement("a"), { href: url, download: "" }).click();
}

/**
 * @param {Director} director
 * @param {Replay[]} replays
 */
export function exportsCard(director, replays) {
  const { lesson, connection } = director;
  const room = lesson.rooms.find(({ id }) => String(id) === chosen)?.id;
  const nameOf = (/** @type {number} */ id) => lesson.rooms.find((each) => each.id === id)?.name;
  const save = async (/** @type {"text" | "xlsx" | "csv"} */ format) => {
    const answer = await connection.ask("export", { format, room, full });
    if (answer) download(answer.url);
  };
  /** @type {[string, string][]} */
  const rooms = lesson.rooms.map(({ id, name }) => [String(id), name]);
  const choose = (/** @type {string} */ value) => {
    chosen = value;
    redraw();
  };
  const films = replays.map(({ wanted }, index) => {
    const { viewpoint: _, ...filmed } = wanted ?? {};
    const varied = isVaried(wanted) ? ", with these changes" : "";
    const film = () => connection.ask("export", { format: "video", ...filmed });
    return wanted && button(`Make a video of ${nameOf(wanted.room)}${varied}`, film, { key: index });
  });
  const videos = lesson.videos.map(({ id, room: filmed, status, url, message }) => {
    const name = nameOf(filmed);
    if (status === "done")
      return h("p", { key: id }, h("a", { href: url, download: "" }, `Download the video of ${name}`));
    return h(
      "p",
      { key: id, class: status === "failed" ? "fault" : "soft" },
      status === "failed" ? message : `Making the video of ${name}. ${message ?? "It can take some minutes."}`,
    );
  });
  const include = (/** @type {boolean} */ wanted) => {
    full = wanted;
    redraw();
  };
  return h(
    "section.card",
    { key: "exports", "aria-label": "Export" },
    h("div.row.spread", { key: "heading" }, h("h2", {}, "Export"), replays[0].wanted && summaryButton(director)),
    h(
      "div.row",
      { key: "words" },
      menu(room ? chosen : "", [["", "All rooms"], ...rooms], choose, { "aria-label": "Rooms to export" }),
      button("Text", () => save("text")),
      button("Spreadsheet", () => save("xlsx")),
      button("CSV", () => save("csv")),
    ),
    toggle("Include hidden lines and whispers", full, include),
    h("div.row", { key: "films" }, films),
    h("div.stack", { key: "videos", role: "status" }, videos),
  );
}
