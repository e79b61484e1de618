// Starting a class.
import { form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { spaced } from "../../shared/words.js";
import { redraw } from "../screen.js";
import { recall, remember } from "../storage.js";
import { count, title } from "../widgets.js";
import { showInvitation } from "./invitation.js";
import { ownScenarioButtons } from "./own_scenarios.js";

/** @import { DirectorConnection, DirectorState, Listing } from "../types.js" */

const MOST_ROOMS = 24;
let chosen = recall("sessionStorage", "scenario") ?? "school_bullying";
let pupils = 25;

/** @param {string} name */
function choose(name) {
  chosen = name;
  remember("sessionStorage", "scenario", name);
  redraw();
}

/**
 * @param {number} rooms
 * @param {number} parts
 */
function plan(rooms, parts) {
  const [seats, role] = [rooms * parts, "status"];
  if (pupils > seats) {
    const advice = "Start a second class for them, or choose a scenario with more roles.";
    return h(
      "p.fault.gap",
      { role },
      `A class has at most ${count(rooms, "room")} of ${parts}, which is ${count(seats, "seat")}. ${count(pupils - seats, "pupil")} would have none. ${advice}`,
    );
  }
  const together = `${count(rooms, "room")} of ${parts}. The AI actor plays any role that is left empty.`;
  return h("p.soft.gap", { role }, pupils ? together : "One room, to rehearse alone with the AI actor.");
}

/**
 * @param {Listing} scenario
 * @param {boolean} checked
 */
function offer({ name, title: heading, summary, audience, parts, own, shared, by, fault }, checked) {
  const whose = own ? `Yours: ${spaced(name.replace(/\.toml$/, ""))}` : by && `Shared by ${by}`;
  const facts = [whose, own && shared && "Shared", audience, parts && count(parts, "role")].filter(Boolean).join(" · ");
  return h(
    "label.scenario",
    { key: name, class: checked && "chosen" },
    h("input", { type: "radio", name: "scenario", checked, onchange: () => choose(name) }),
    h("b", {}, heading),
    h("span", { class: fault && "fault" }, fault ?? summary),
    h("small", {}, facts),
  );
}

/**
 * @param {DirectorConnection} connection
 * @param {DirectorState} state
 * @param {() => void} started
 */
export function setup(connection, state, started) {
  const scenario = state.scenarios.find(({ name }) => name === chosen) ?? state.scenarios[0];
  const rooms = Math.min(Math.max(Math.ceil(pupils / (scenario.parts || 1)), 1), MOST_ROOMS);
  const start = async (/** @type {Record<string, string>} */ { name, bring }) => {
    const made = await connection.ask("create", {
      scenario: scenario.name,
      rooms,
      name: name.trim() || undefined,
      bring: Boolean(bring),
    });
    if (!made) return;
    started();
    if (!bring && pupils > 0) showInvitation(() => connection.state ?? state);
  };
  const oninput = (/** @type {any} */ { target }) => {
    pupils = target.valueAsNumber || 0;
    redraw();
  };
  return [
    h(
      "div.intro",
      {},
      title("Set up a class"),
      h("p.soft", {}, "Pupils will join with a code. They need no accounts."),
    ),
    form(
      "form.stack.setup",
      start,
      h(
        "fieldset",
        {},
        h("legend", {}, "Scenario"),
        h(
          "div.scenarios",
          {},
          state.scenarios.map((each) => offer(each, each === scenario)),
        ),
      ),
      h(
        "div.card.start",
        { key: "details" },
        h(
          "div.row",
          {},
          h("label.field", {}, "Number of pupils", h("input", { type: "number", min: 0, value: pupils, oninput })),
          h(
            "label.field.gap",
            {},
            "Name of the class (optional)",
            h("input", { name: "name", placeholder: "9B, Tuesday" }),
          ),
          h("button.primary", {}, "Start the class"),
        ),
        h(
          "div.row",
          { key: "own" },
          !scenario.fault && plan(rooms, scenario.parts),
          h("div.row", {}, ownScenarioButtons(connection, scenario, choose, state.teacher !== null)),
        ),
        state.class &&
          h(
            "label.toggle",
            {},
            h("input", { type: "checkbox", name: "bring" }),
            `Bring the pupils of ${state.class.name}, with the same code`,
          ),
      ),
    ),
  ];
}
