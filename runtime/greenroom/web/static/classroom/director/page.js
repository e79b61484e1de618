// The teacher's page: setting a class up, running it, and looking back.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { Connection } from "../connection.js";
import { announce, closeDialog, confirmFirst, present, redraw } from "../screen.js";
import { watchStagesWith } from "../stage.js";
import { recall, remember, takeFromAddress } from "../storage.js";
import { brand, count, title, troubles } from "../widgets.js";
import { forgetOrder } from "./alert_order.js";
import { alerts, openAlerts } from "./alerts.js";
import { debriefing, followReplays, leaveDebrief } from "./debriefing.js";
import { isInviting, showInvitation } from "./invitation.js";
import { live } from "./live.js";
import { projectorControls } from "./projector.js";
import { keptClasses, settings } from "./settings.js";
import { setup } from "./setup.js";
import { urgentNotice } from "./urgent.js";

/**
 * @import { Class } from "../messages.js"
 * @import { DirectorConnection, DirectorState } from "../types.js"
 * @typedef {keyof typeof VIEWS} View
 */

const VIEWS = { live: "Rooms", debrief: "Debrief", settings: "Class", setup: "New class" };

/** @type {DirectorConnection | undefined} */
let connection;
/** @type {View} */
let view = recall("sessionStorage", "view") ?? "live";
let showsAlertsAlone = false; // With no class open there is no Rooms page, so they are shown on request.
let hasEnded = false; // The server refused the link.

/** @param {View} next */
function go(next) {
  if (next !== "debrief") leaveDebrief();
  forgetOrder();
  view = next;
  remember("sessionStorage", "view", view);
  redraw();
}

/** Nothing of one teacher's may stay on the screen for the next. */
function leave() {
  if (!connection) return;
  leaveDebrief();
  closeDialog();
  connection.close();
  connection = undefined;
}

function arrive() {
  const token = takeFromAddress("token") ?? recall("sessionStorage", "director");
  if (!token || token === connection?.token) return;
  leave();
  const opened = /** @type {DirectorConnection} */ (new Connection(token));
  connection = opened;
  remember("sessionStorage", "director", token);
  watchStagesWith(token);
  followReplays(opened);
  // A new socket opens the newest class, which may not be the one that is being taught.
  opened.on("online", () => {
    const id = recall("sessionStorage", "class");
    const isElsewhere = opened.state?.class?.id !== id && opened.state?.classes.some((each) => each.id === id);
    if (isElsewhere) opened.ask("open", { class: id });
  });
  const announced = new Set();
  opened.on("state", (/** @type {DirectorState} */ state) => {
    if (state.class?.id !== recall("sessionStorage", "class")) forgetOrder();
    remember("sessionStorage", "class", state.class?.id ?? null);
    for (const { id, message } of openAlerts(state)) {
      if (!announced.has(id)) announce(mayBeProjected() ? "There is a new alert." : `Alert: ${message}`);
      announced.add(id);
    }
  });
  opened.on("ended", () => {
    leave();
    hasEnded = true;
  });
  redraw();
}

function mayBeProjected() {
  return view !== "live" || isInviting() || !connection?.state?.class;
}

function showAlerts() {
  closeDialog();
  showsAlertsAlone = true;
  go("live");
  setTimeout(() => {
    const heading = /** @type {HTMLElement | null} */ (document.querySelector(".alerts h2"));
    heading?.scrollIntoView({ block: "center" });
    heading?.focus();
  });
}

/** @param {DirectorState} state */
function urgent(state) {
  const warning = "Alerts are private, and show what a pupil wrote.";
  const read = () =>
    mayBeProjected() ? confirmFirst("Is the projector off?", warning, "Show the alerts", showAlerts) : showAlerts();
  const waiting = openAlerts(state).filter(({ pressing }) => pressing).length;
  return urgentNotice(waiting, button("Read", read, { class: "small", "aria-label": "Read the urgent alerts" }));
}

/** @param {DirectorState | undefined} state */
function masthead(state) {
  return h("div", {}, brand(), state?.teacher && h("div.teacher", { title: state.teacher }, state.teacher));
}

/**
 * @param {DirectorState} state
 * @param {Class} lesson
 */
function header(state, lesson) {
  const open = openAlerts(state);
  const badge =
    open.length > 0 &&
    h("span.badge", { class: open.some(({ pressing }) => pressing) && "urgent" }, count(open.length, "alert"));
  const links = Object.entries(VIEWS).map(([name, text]) => {
    const properties = {
      type: "button",
      "aria-current": name === view && "page",
      onclick: () => go(/** @type {View} */ (name)),
    };
    return h("button", properties, text, name === "live" && view !== "live" && badge);
  });
  return [
    masthead(state),
    h("nav", { "aria-label": "Pages" }, links),
    connection && projectorControls({ connection, state, lesson }, () => go("debrief")),
    button(`Join code ${lesson.code}`, () => showInvitation(() => connection?.state ?? state), { class: "invite" }),
  ];
}

present(() => {
  const plain = {
    title: "Director · Greenroom",
    header: [masthead(connection?.state)],
    notices: troubles(connection),
  };
  if (!connection) {
    const advice = hasEnded
      ? "This link is incomplete, or it was replaced or withdrawn. Whoever runs the server can give you a new one."
      : "Open the whole of your private link. The server prints it, or whoever runs the server gives it to you.";
    return { ...plain, name: "refused", main: [title("This page needs the director's link"), h("p", {}, advice)] };
  }
  const { state } = connection;
  if (!state) return { ...plain, name: "waiting", main: [title("Connecting…")] };
  const lesson = state.class;
  const setUp = () => setup(/** @type {DirectorConnection} */ (connection), state, () => go("live"));
  const open = openAlerts(state).length;
  const common = {
    ...plain,
    title: `${open ? `(${open}) ` : ""}${lesson?.name ?? "Director"} · Greenroom`,
    urgent: urgent(state),
  };
  showsAlertsAlone &&= !lesson;
  if (!lesson) {
    const main = [showsAlertsAlone && alerts(connection, state), ...setUp(), keptClasses(connection, state)];
    return { ...common, name: "setup", main };
  }
  const screens = { live, debrief: debriefing, settings, setup: setUp };
  return { ...common, name: view, header: header(state, lesson), main: screens[view]({ connection, state, lesson }) };
});
addEventListener("hashchange", arrive);
arrive();
