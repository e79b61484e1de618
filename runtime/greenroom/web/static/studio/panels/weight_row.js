// One weight: its sentence, its slider, and where it comes from.
import { button } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { spaced } from "../../shared/words.js";
import { slider } from "../forms/controls.js";
import { familyOf, sentence } from "../words.js";

/**
 * @import { Cell, Relationship } from "../messages.js"
 * @import { Studio } from "../types.js"
 */

const TRIAL = { intensity: 0.8, seconds: 8 };

/**
 * @param {Studio} studio
 * @param {Relationship} relationship
 * @param {Cell} cell
 */
export function weightRow({ scene, selection, edit, ask }, relationship, cell) {
  const { character, to } = selection;
  const { sees, feels, weight, source, usual } = cell;
  const set = (/** @type {number | null} */ value, gesture = "") =>
    edit({ type: "weight", character, to, sees, feels, value }, gesture);
  const show = () => {
    ask({ do: "try", event: { type: "emotion", character: to, emotion: sees, ...TRIAL } });
    ask({ do: "try", event: { type: "look", character, target: to, seconds: TRIAL.seconds } });
  };
  const label = `Sees ${spaced(sees)}, feels ${spaced(feels)}`;
  const head = scene.emotions.find((emotion) => emotion.label === sees)?.head ?? "";
  const heirs = scene.emotions.filter(
    (each) => each.head === sees && relationship.cells.some((it) => it.sees === each.label && it.source === "head"),
  );
  const restore = usual === null ? "Remove" : `Back to ${usual.toFixed(2)}`;
  /** @param {MouseEvent} event */
  const reset = (event) => {
    // The button is about to go, and would take the keyboard's place with it.
    /** @type {HTMLElement} */ (event.target).parentElement?.querySelector("input")?.focus();
    set(null);
  };
  const origin = source === "head" ? `as for ${spaced(head)}` : usual === null ? "" : spaced(relationship.kind ?? "");
  return h(
    "div.weight",
    { key: `${sees} ${feels}`, "data-cell": `${sees} ${feels}`, "data-source": source },
    sentence(scene, selection, cell),
    heirs.length > 0 && h("small.heirs", {}, `Also for ${heirs.map((each) => spaced(each.label)).join(", ")}`),
    h(
      "div.row",
      {},
      slider({ label, value: weight, least: -1, family: familyOf(scene, feels) }, set),
      source === "own"
        ? h(
            "button.origin",
            { key: "reset", type: "button", onclick: reset, "aria-label": `${restore}: ${label}` },
            restore,
          )
        : h("span.origin", { key: "origin" }, source === "kind" && origin ? `from ${origin}` : origin),
      button("Try", show, { class: "small", "aria-label": `Try: ${to} shows ${spaced(sees)}, and ${character} looks` }),
    ),
  );
}
