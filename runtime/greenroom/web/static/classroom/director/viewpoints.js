// Choosing whose side of the scene each pupil is shown.
import { button, menu } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { openDialog, redraw } from "../screen.js";

/**
 * @import { Room } from "../messages.js"
 * @import { Director } from "../types.js"
 */

const [NOBODY, MIXED] = ["", " "]; // No role has either name.
const ADVICE =
  "After Cut, each pupil can watch their scene from another character's place. Spare anyone whom it might upset.";

/**
 * @param {Director} director
 * @param {Room[]} rooms
 * @param {number | undefined} room The one that a choice is for, if it is not for all.
 */
function choices({ connection, lesson }, rooms, room) {
  const { roles } = lesson.scenario;
  return roles.map(({ role, name }) => {
    const now = new Set(rooms.map(({ seats }) => seats.find((seat) => seat.role === role)?.viewpoint ?? NOBODY));
    /** @type {[string, string][]} */
    const options = roles.filter((each) => each.role !== role).map((each) => [each.role, `${each.name}'s side`]);
    options.push([NOBODY, "No other side"]);
    if (now.size > 1) options.unshift([MIXED, "It differs by room"]);
    const choose = (/** @type {string} */ other) =>
      connection.ask("viewpoint", { room, role, viewpoint: other || null });
    return h(
      "label.field",
      { key: role },
      `Whoever played ${name} sees`,
      menu(now.size > 1 ? MIXED : [...now][0], options, choose),
    );
  });
}

/** @param {Director} director */
function chooseViewpoints(director) {
  let chosen = "";
  const choose = (/** @type {string} */ value) => {
    chosen = value;
    redraw();
  };
  const body = () => {
    const { rooms } = director.connection.state?.class ?? director.lesson;
    const room = rooms.find(({ id }) => String(id) === chosen);
    /** @type {[string, string][]} */
    const names = rooms.map(({ id, name }) => [String(id), name]);
    return [
      h("p", {}, ADVICE),
      h("label.field", { key: "" }, "In", menu(chosen, [["", "All rooms"], ...names], choose)),
      ...choices(director, room ? [room] : rooms, room?.id),
    ];
  };
  openDialog({ title: "Who sees whose side", body });
}

/** @param {Director} director */
export function viewpointsButton(director) {
  return button("Who sees whose side…", () => chooseViewpoints(director), { key: "viewpoints" });
}
