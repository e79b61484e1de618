// Starting a class, and the way to the studio for a teacher's own scenarios.
import { button, form } from "../../studio/controls.js";
import { h } from "../../studio/dom.js";
import { spaced } from "../../studio/words.js";
import { count, title } from "../parts.js";
import { closeDialog, openDialog, redraw } from "../screen.js";
import { showInvitation } from "./invitation.js";

/**
 * @import { Connection } from "../connection.js"
 * @import { DirectorState, Listing } from "../types.js"
 */

const MOST_ROOMS = 24;
let [chosen, pupils, busy] = ["school_bullying", 25, false];

/**
 * @param {Connection<DirectorState>} connection
 * @param {Listing} scenario
 * @param {string} [name]
 */
async function openStudio(connection, scenario, name) {
  const answer = await connection.ask("edit", { scenario: scenario.name, name });
  if (!answer) return;
  // A link, because browsers block a tab that opens after a wait.
  const link = { href: answer.url, target: "_blank", rel: "noopener", "data-focus": "", onclick: closeDialog };
  const body = () => [
    h("p", {}, "The studio opens in a new tab. What you save there appears in this list, for your next class."),
    h("div.row.end", {}, h("a.button.primary", link, "Open the studio")),
  ];
  openDialog({ title: "Ready to edit", body });
}

/**
 * @param {Connection<DirectorState>} connection
 * @param {Listing} scenario
 */
function copy(connection, scenario) {
  const box = h("input", { name: "name", required: true, maxlength: 40, "data-focus": "" });
  const body = () => [
    h("p", {}, `It starts as a copy of ${scenario.title}. You can change the story, the cast and how they get on.`),
    form(
      "form.stack",
      ({ name }) => openStudio(connection, scenario, name),
      h("label.field", {}, "Name of your scenario", box),
      h("div.row.end", {}, h("button.primary", {}, "Make the copy")),
    ),
  ];
  openDialog({ title: "Make your own scenario", body });
}

/** @param {Listing} scenario */
function offer({ name, title: heading, summary, audience, parts, own, fault }) {
  const onchange = () => {
    chosen = name;
    redraw();
  };
  const facts = [own && `Yours: ${spaced(name.replace(/\.toml$/, ""))}`, audience, parts && count(parts, "role")]
    .filter(Boolean)
    .join(" · ");
  return h(
    "label.scenario",
    { key: name },
    h("input", { type: "radio", name: "scenario", checked: name === chosen, onchange }),
    h("b", {}, heading),
    h("span", { class: fault && "fault" }, fault ?? summary),
    h("small", {}, facts),
  );
}

/**
 * @param {Connection<DirectorState>} connection
 * @param {DirectorState} state
 * @param {() => void} started
 */
export function setup(connection, state, started) {
  const scenario = state.scenarios.find(({ name }) => name === chosen) ?? state.scenarios[0];
  const rooms = Math.min(Math.max(Math.ceil(pupils / (scenario.parts || 1)), 1), MOST_ROOMS);
  const start = async (/** @type {Record<string, string>} */ { name, bring }) => {
    if (busy) return;
    busy = true;
    const made = await connection.ask("create", {
      scenario: scenario.name,
      rooms,
      name: name.trim() || undefined,
      bring: Boolean(bring),
    });
    busy = false;
    if (!made) return;
    started();
    if (!bring && pupils > 0) showInvitation(() => connection.state ?? state);
  };
  const oninput = (/** @type {any} */ { target }) => {
    pupils = target.valueAsNumber || 0;
    redraw();
  };
  const plan = pupils
    ? `${count(rooms, "room")} of ${scenario.parts}. The AI actor plays any role that is left empty.`
    : "One room, to rehearse alone with the AI actor.";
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
      h("fieldset", {}, h("legend", {}, "Scenario"), h("div.scenarios", {}, state.scenarios.map(offer))),
      h(
        "div.card.start",
        { key: "details" },
        h(
          "div.row",
          {},
          h(
            "label.field",
            {},
            "Number of pupils",
            h("input", { type: "number", min: 0, max: 150, value: pupils, oninput }),
          ),
          h(
            "label.field.gap",
            {},
            "Name of the class (optional)",
            h("input", { name: "name", maxlength: 40, placeholder: "9B, Tuesday" }),
          ),
          h("button.primary", {}, "Start the class"),
        ),
        h(
          "div.row",
          { key: "own" },
          h("p.soft.gap", { role: "status" }, plan),
          button("Make your own from this one", () => copy(connection, scenario), { class: "small" }),
          scenario.own && button(`Edit ${scenario.title}`, () => openStudio(connection, scenario), { class: "small" }),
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
