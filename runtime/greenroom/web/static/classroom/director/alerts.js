// What the director should look at, the most pressing first.
import { button } from "../../studio/controls.js";
import { h } from "../../studio/dom.js";
import { openSeat } from "./seat.js";

/** @import { Alert, Director } from "../types.js" */

/** @type {Record<string, string>} From the most pressing. */
const KINDS = {
  self_harm: "Possible self-harm",
  help: "Asks for help",
  abuse: "Abuse",
  personal: "Personal details",
  out_of_role: "Out of role",
  ignored: "Ignored",
  silent: "Silent",
};

/** @param {Alert} alert */
function rank({ kind, urgent }) {
  return Object.keys(KINDS).indexOf(kind) + (urgent ? 0 : 1);
}

/**
 * @param {Director} director
 * @param {Alert} alert
 */
function entry(director, alert) {
  const { lesson, connection } = director;
  const room = lesson.rooms.find(({ id }) => id === alert.room);
  const seat = room?.seats.find(({ participant }) => participant && participant === alert.participant);
  const line = connection.lines.get(alert.line ?? -1);
  const when = new Date(1000 * alert.at).toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" });
  const small = { class: "small" };
  return h(
    "li.alert",
    { key: alert.id, class: alert.urgent && "urgent" },
    h(
      "p.row.spread",
      {},
      h("b", {}, KINDS[alert.kind] ?? "Alert"),
      h("small", {}, [room?.name, when].filter(Boolean).join(" · ")),
    ),
    h("p", {}, alert.message),
    line && h("blockquote", { dir: "auto" }, line.text),
    h(
      "div.row",
      {},
      room && seat && button("Respond", () => openSeat(director, room.id, seat.role), { ...small, key: "seat" }),
      line &&
        !line.hidden &&
        button("Hide line", () => connection.ask("hide", { line: line.id, hidden: true }), { ...small, key: "hide" }),
      button("Dismiss", () => connection.ask("dismiss", { alert: alert.id }), { ...small, key: "dismiss" }),
    ),
  );
}

/** @param {Director} director */
export function alerts(director) {
  const all = director.lesson.alerts.toSorted((one, other) => rank(one) - rank(other) || other.at - one.at);
  return h(
    "section.card.alerts",
    { key: "alerts", "aria-label": "Alerts" },
    h("h2", { tabindex: -1 }, all.length ? `Alerts (${all.length})` : "No alerts"),
    all.length > 0 &&
      h(
        "ul",
        {},
        all.map((alert) => entry(director, alert)),
      ),
    h("small", {}, "Alerts can miss things. Keep reading the rooms."),
  );
}
