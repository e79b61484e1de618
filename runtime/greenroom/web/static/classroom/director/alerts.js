// What the director should look at, in this class and in any other.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { openDialog, redraw } from "../screen.js";
import { control } from "../widgets.js";
import { listed, noteUse } from "./alert_order.js";
import { openPupil, whereIs } from "./seat.js";

/**
 * @import { Child } from "../../shared/dom.js"
 * @import { Alert } from "../messages.js"
 * @import { DirectorConnection, DirectorState } from "../types.js"
 */

/** @type {Record<string, string>} */
const KINDS = {
  self_harm: "Possible self-harm",
  help: "Asks for help",
  abuse: "Abuse",
  personal: "Personal details",
  out_of_role: "Out of role",
  ignored: "Ignored",
  silent: "Silent",
};

/** @param {DirectorState} state */
export function openAlerts(state) {
  return [...(state.class?.alerts ?? []), ...state.other_alerts];
}

/**
 * @param {DirectorState} state
 * @param {Alert} alert
 * @returns {Child[]}
 */
function particulars(state, alert) {
  const when = new Date(1000 * alert.at);
  const day = when.toDateString() !== new Date().toDateString() && when.toLocaleDateString([], { dateStyle: "medium" });
  const where = [
    alert.number && `Pupil ${alert.number}`,
    alert.class !== state.class?.id && state.classes.find(({ id }) => id === alert.class)?.name,
    alert.room_name,
    day,
    when.toLocaleTimeString([], { hour: "2-digit", minute: "2-digit" }),
  ];
  return [
    h("b", {}, KINDS[alert.kind] ?? "Alert"),
    h("small", {}, where.filter(Boolean).join(" · ")),
    h("p", {}, alert.message),
    alert.quote && h("blockquote", { dir: "auto" }, alert.quote),
  ];
}

/**
 * Its buttons keep their places whatever is done to it.
 * @param {DirectorConnection} connection
 * @param {DirectorState} state
 * @param {ReturnType<typeof listed>[number]} entry
 */
function openEntry(connection, state, { alert, dismissed, settled }) {
  const { class: lesson } = state;
  const isHere = Boolean(lesson && whereIs(lesson, alert.participant));
  const isElsewhere = !isHere && alert.class !== lesson?.id;
  const respond = () =>
    lesson && isHere
      ? openPupil({ connection, state, lesson }, alert.participant ?? 0)
      : connection.ask("open", { class: alert.class });
  const hide = () =>
    alert.line !== null && connection.ask("hide", { class: alert.class, line: alert.line, hidden: !alert.hidden });
  const dismiss = (/** @type {boolean} */ wanted) => connection.ask("dismiss", { alert: alert.id, dismissed: wanted });
  const usable = settled && !dismissed;
  return h(
    "li.alert",
    { key: alert.id, class: [alert.urgent && "urgent", dismissed && "dismissed"].filter(Boolean).join(" ") },
    particulars(state, alert),
    h(
      "div.measures",
      {},
      control(isElsewhere ? "Open class" : "Respond", usable && (isHere || isElsewhere), respond, {
        key: "respond",
        class: "small",
      }),
      alert.line !== null &&
        control(alert.hidden ? "Show line" : "Hide line", usable, hide, { key: "hide", class: "small" }),
      control(dismissed ? "Dismissed" : "Dismiss", usable, () => dismiss(true), { key: "dismiss", class: "small" }),
    ),
    dismissed && button("Undo", () => dismiss(false), { class: "small undo" }),
  );
}

/** @param {DirectorConnection} connection */
async function showDismissed(connection) {
  /** @type {{ alerts: Alert[] } | undefined} */
  const answer = await connection.ask("dismissed");
  if (!answer) return;
  const entry = (/** @type {DirectorState} */ state, /** @type {Alert} */ alert) => {
    const isBack = openAlerts(state).some(({ id }) => id === alert.id);
    const restore = () => connection.ask("dismiss", { alert: alert.id, dismissed: false });
    return h(
      "li.alert",
      { key: alert.id, class: alert.urgent && "urgent" },
      particulars(state, alert),
      h("div.row", {}, control(isBack ? "Brought back" : "Bring back", !isBack, restore, { class: "small" })),
    );
  };
  const body = () => {
    const { state } = connection;
    const entries = state ? answer.alerts.map((alert) => entry(state, alert)) : [];
    return [entries.length ? h("ul.stack", {}, entries) : h("p", {}, "There are none.")];
  };
  openDialog({ title: "Dismissed alerts", body });
}

/**
 * @param {DirectorConnection} connection
 * @param {DirectorState} state
 */
export function alerts(connection, state) {
  const open = openAlerts(state);
  const entries = listed(open).map((entry) => openEntry(connection, state, entry));
  return h(
    "section.card.alerts",
    { key: "alerts", "aria-label": "Alerts", onpointerdown: noteUse, onkeydown: noteUse, onpointerleave: redraw },
    h(
      "div.row.spread",
      { key: "heading" },
      h("h2", { tabindex: -1 }, open.length ? `Alerts (${open.length})` : "No alerts"),
      button("Dismissed…", () => showDismissed(connection), { class: "small quiet" }),
    ),
    entries.length > 0 && h("ul", {}, entries),
    h("small", {}, "Alerts can miss things. Keep reading the rooms."),
  );
}
