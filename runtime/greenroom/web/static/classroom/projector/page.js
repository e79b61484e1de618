// The projector's page. It shows what the teacher chooses on theirs, and asks the server for nothing.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { Connection } from "../connection.js";
import { present, redraw } from "../screen.js";
import { watchStagesWith } from "../stage.js";
import { recall, remember, takeFromAddress } from "../storage.js";
import { brand, title } from "../widgets.js";
import { followClocks, SCREENS } from "./screens.js";

/** @import { ProjectorState } from "../messages.js" */

/** @type {Connection<ProjectorState, {}> | undefined} */
let connection;

/** @param {string | null} token */
function connect(token) {
  if (!token || token === connection?.token) return;
  connection?.close();
  connection = new Connection(token);
  remember("sessionStorage", "projector", token);
  watchStagesWith(token);
  followClocks(connection);
  // It changes when the teacher brings the pupils to a new class.
  connection.on("state", (/** @type {ProjectorState} */ state) => connect(state.token));
  connection.on("ended", () => {
    connection = undefined;
  });
  redraw();
}

function arrive() {
  connect(takeFromAddress("token") ?? recall("sessionStorage", "projector"));
}

function fullScreenButton() {
  const fill = () => document.documentElement.requestFullscreen().catch(() => {});
  return document.fullscreenEnabled && !document.fullscreenElement && button("Full screen", fill, { class: "small" });
}

present(() => {
  const state = connection?.state;
  const header = [brand(), h("span.gap", { dir: "auto" }, state?.title), fullScreenButton()];
  const plain = { title: "Projector · Greenroom", header, notices: [] };
  if (!connection) {
    const advice = "On the director's page, press Projector, and open the link that it gives.";
    return { ...plain, name: "refused", main: [title("This projector has no class to show"), h("p", {}, advice)] };
  }
  // While it is cut off it cannot hear that a line has been hidden, so it shows none.
  if (!state || !connection.online) return { ...plain, name: "waiting", main: [title("Connecting…")] };
  return { ...plain, name: state.show, main: SCREENS[state.show](state) };
});
addEventListener("hashchange", arrive);
addEventListener("fullscreenchange", redraw);
arrive();
