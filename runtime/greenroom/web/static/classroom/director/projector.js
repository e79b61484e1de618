// Driving the projector: what it shows, and its link.
import { button, menu } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { openDialog } from "../screen.js";

/**
 * @import { Projector } from "../messages.js"
 * @import { Director } from "../types.js"
 */

/** @param {Director} director */
function showLink({ connection }) {
  const body = () => {
    const { address, class: lesson } = connection.state ?? {};
    if (!lesson) return [];
    const link = `projector#token=${lesson.projector.token}`;
    const whole = {
      readonly: true,
      value: address + link,
      onfocus: (/** @type {any} */ { target }) => target.select(),
    };
    return [
      h("p", {}, "This page is safe for the class to see. It never shows an alert, a whisper or a hidden line."),
      // With no opener, the new tab is given no copy of this one's private link.
      h("div.row", {}, h("a.button.primary", { href: link, target: "_blank", rel: "noopener" }, "Open the projector")),
      h(
        "small",
        {},
        "Drag its tab to the projector's screen. If your own screen is mirrored, the class sees that too.",
      ),
      h("label.field", {}, "Or open this link on the projector's computer", h("input.command", whole)),
      h("small", {}, "The link can change nothing. Whoever has it sees only what you project for this class."),
    ];
  };
  openDialog({ title: "The projector", body });
}

/**
 * @param {Director} director
 * @param {() => void} openDebrief The projector follows the replays on that page.
 */
export function projectorControls(director, openDebrief) {
  const { lesson, connection } = director;
  /** @type {[string, string][]} */
  const choices = [
    ["code", "Join code"],
    ...lesson.rooms.map(({ id, name }) => /** @type {[string, string]} */ ([`room ${id}`, name])),
    ["debrief", "Debrief"],
    ["questions", "Questions"],
    ["nothing", "Nothing"],
  ];
  const choose = (/** @type {string} */ value) => {
    const [show, room] = /** @type {[Projector["show"], string?]} */ (value.split(" "));
    connection.ask("project", { show, room: room ? Number(room) : null });
    if (show === "debrief") openDebrief();
  };
  const { show, room } = lesson.projector;
  return h(
    "div.row.nowrap.projecting",
    {},
    button("Projector", () => showLink(director)),
    menu(room ? `${show} ${room}` : show, choices, choose, { "aria-label": "What the projector shows" }),
  );
}
