// The teacher's page: setting a class up, running it, and looking back.
import { button } from "../../studio/controls.js";
import { h } from "../../studio/dom.js";
import { Connection } from "../connection.js";
import { recall, remember, takeFromAddress } from "../memory.js";
import { brand, count, title, troubles } from "../parts.js";
import { announce, present, redraw } from "../screen.js";
import { watchStagesWith } from "../stage.js";
import { debriefing, followReplays, leaveDebrief } from "./debriefing.js";
import { showInvitation } from "./invitation.js";
import { live } from "./live.js";
import { keptClasses, settings } from "./settings.js";
import { setup } from "./setup.js";

/**
 * @import { Class, DirectorState } from "../types.js"
 * @typedef {keyof typeof VIEWS} View
 */

const VIEWS = { live: "Rooms", debrief: "Debrief", settings: "Class", setup: "New class" };

/** @type {Connection<DirectorState> | undefined} */
let connection;
/** @type {View} */
let view = recall("sessionStorage", "view") ?? "live";

/** @param {View} next */
function go(next) {
  if (next !== "debrief") leaveDebrief();
  view = next;
  remember("sessionStorage", "view", view);
  redraw();
}

function arrive() {
  const token = takeFromAddress("token") ?? recall("sessionStorage", "director");
  if (!token || token === connection?.token) return;
  connection?.close();
  const opened = /** @type {Connection<DirectorState>} */ (new Connection(token));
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
  opened.on("state", (/** @type {DirectorState} */ { class: lesson }) => {
    remember("sessionStorage", "class", lesson?.id ?? null);
    for (const { id, message } of lesson?.alerts ?? []) {
      if (!announced.has(id)) announce(`Alert: ${message}`);
      announced.add(id);
    }
  });
  opened.on("ended", () => {
    connection = undefined;
  });
  redraw();
}

/**
 * @param {DirectorState} state
 * @param {Class} lesson
 */
function header(state, lesson) {
  const { alerts, code } = lesson;
  const badge =
    alerts.length > 0 &&
    h("span.badge", { class: alerts.some(({ urgent }) => urgent) && "urgent" }, count(alerts.length, "alert"));
  const links = Object.entries(VIEWS).map(([name, text]) => {
    const properties = {
      type: "button",
      "aria-current": name === view && "page",
      onclick: () => go(/** @type {View} */ (name)),
    };
    return h("button", properties, text, name === "live" && view !== "live" && badge);
  });
  return [
    brand(),
    h("nav", { "aria-label": "Pages" }, links),
    button(`Join code ${code}`, () => showInvitation(() => connection?.state ?? state), { class: "invite" }),
  ];
}

present(() => {
  const plain = { title: "Director · Greenroom", header: [brand()], notices: troubles(connection) };
  if (!connection) {
    const advice = "Open the whole link that greenroom serve printed. It is private, and the same at every start.";
    return { ...plain, name: "refused", main: [title("This page needs the director's link"), h("p", {}, advice)] };
  }
  const { state } = connection;
  if (!state) return { ...plain, name: "waiting", main: [title("Connecting…")] };
  const lesson = state.class;
  const setUp = () => setup(/** @type {Connection<DirectorState>} */ (connection), state, () => go("live"));
  if (!lesson) return { ...plain, name: "setup", main: [...setUp(), keptClasses(connection, state)] };
  const screens = { live, debrief: debriefing, settings, setup: setUp };
  return {
    ...plain,
    name: view,
    title: `${lesson.alerts.length ? `(${lesson.alerts.length}) ` : ""}${lesson.name} · Greenroom`,
    header: header(state, lesson),
    main: screens[view]({ connection, state, lesson }),
  };
});
addEventListener("hashchange", arrive);
arrive();
