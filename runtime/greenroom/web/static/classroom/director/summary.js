// The dialog from which the lesson's summary is printed.
import { button } from "../../shared/controls.js";
import { element, h } from "../../shared/dom.js";
import { fittedSheet } from "../debrief/sheet.js";
import { openDialog, redraw } from "../screen.js";

/**
 * @import { Child } from "../../shared/dom.js"
 * @import { Director } from "../types.js"
 */

const WAITING = "Preparing the summary. This takes about half a second for each minute that each room was on stage.";
const ADVICE = "It names no pupil, and has no alert, whisper or hidden line.";

/** @param {Director} director */
async function showSummary({ connection, state, lesson }) {
  const holder = Object.assign(document.createElement("div"), { id: "printed" });
  /** @type {Child[]} */
  let body = [h("p", { role: "status" }, WAITING)];
  let isOpen = true;
  openDialog({ title: "Summary", kind: "summary", body: () => body });
  const forget = () => {
    isOpen = false;
    holder.remove();
    document.documentElement.classList.remove("printing");
  };
  element("dialog").addEventListener("close", forget, { once: true });
  try {
    const { rooms } = await connection.request("summary");
    if (!isOpen) return;
    document.body.append(holder);
    document.documentElement.classList.add("printing");
    const created = state.classes.find(({ id }) => id === lesson.id)?.created ?? 0;
    const about = { key: "preview", tabindex: 0, role: "group", "aria-label": "The page that will be printed" };
    body = [
      h(
        "div.row.spread",
        { key: "print" },
        h("p.soft", {}, ADVICE),
        button("Print", () => print(), { class: "primary" }),
      ),
      h("div.preview", about, fittedSheet(holder, lesson, created, rooms)),
    ];
  } catch (refusal) {
    body = [h("p.fault", { role: "status" }, /** @type {Error} */ (refusal).message)];
  }
  redraw();
}

/** @param {Director} director */
export function summaryButton(director) {
  return button("Print a summary…", () => showSummary(director), { key: "summary" });
}
