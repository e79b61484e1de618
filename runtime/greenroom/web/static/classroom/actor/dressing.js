// The dressing room: a live avatar, and what it may wear.
import { button, tabs, toggle } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { capital, spaced } from "../../shared/words.js";
import { redraw } from "../screen.js";
import { stage } from "../stage.js";
import { title } from "../widgets.js";

/** @import { Actor, Look } from "../types.js" */

/** @type {Record<string, string[]>} */
const RAILS = {
  Hair: ["hair", "hair_colour", "headwear_colour", "facial_hair"],
  Clothes: ["top", "top_colour", "pattern", "bottom", "bottom_colour", "shoes", "shoes_colour"],
  Face: ["skin", "face", "eyes", "eye_colour", "brows", "nose", "lips"],
  Extras: ["build", "glasses", "freckles", "lashes", "earrings"],
};
/** @type {Record<string, string>} Any other colour is one of cloth. */
const PALETTES = { skin: "skin", hair_colour: "hair", eye_colour: "eyes" };
const SETTLE_MS = 250; // Arrow keys run through a row of choices, and each look costs the server a new body.

let rail = "Hair";
/** @type {Look} Chosen here, and not yet answered. */
let trying = {};
let timer = 0;

/** @param {Actor} actor */
async function save({ connection }) {
  clearTimeout(timer);
  const look = trying;
  if (Object.keys(look).length) await connection.ask("dress", { look });
  if (trying === look) trying = {};
  redraw();
}

/**
 * @param {Actor} actor
 * @param {string} key
 */
function choice(actor, key) {
  const { look, wardrobe, palettes } = actor.state;
  const [label, now] = [capital(spaced(key)), { ...look, ...trying }[key]];
  const set = (/** @type {string | boolean} */ value) => {
    trying = { ...trying, [key]: value };
    clearTimeout(timer);
    timer = setTimeout(() => save(actor), SETTLE_MS);
    redraw();
  };
  if (typeof now === "boolean") return toggle(label, now, set);
  const colours = wardrobe[key] ? undefined : palettes[PALETTES[key] ?? "cloth"];
  const options = (wardrobe[key] ?? Object.keys(colours ?? {})).map((value) => {
    const words = value === "t_shirt" ? "T-shirt" : capital(spaced(value));
    const radio = h("input", { type: "radio", name: key, checked: value === now, onchange: () => set(value) });
    if (!colours) return h("label.choice", {}, radio, h("span.option", {}, words));
    const swatch = h("span.option.swatch", { "--dye": colours[value] }, h("span.unseen", {}, words));
    return h("label.choice", { title: words }, radio, swatch);
  });
  return h("fieldset", { key }, h("legend", {}, label), h("div.options", {}, options));
}

/** @param {Actor} actor */
export function dressingRoom(actor) {
  const { state, connection } = actor;
  const open = (/** @type {string} */ name) => {
    rail = name;
    redraw();
  };
  const leave = (/** @type {"next" | "back"} */ way) => save(actor).then(() => connection.ask(way));
  const wardrobe = Object.keys(state.wardrobe).length
    ? tabs(
        "wardrobe",
        Object.keys(RAILS).map((name) => [name, name]),
        rail,
        open,
        RAILS[rail].map((key) => choice(actor, key)),
      )
    : h("p", {}, "This part comes with its own costume.");
  const onward = state.room.phase === "green_room" ? "Go to the green room" : "Join your group";
  return [
    h("div.intro", {}, h("p.eyebrow", {}, "Dressing room"), title(`How does ${state.name} look?`)),
    h(
      "div.dressing",
      { key: "dressing" },
      h("div.frame", {}, stage(state.stage, `${state.name} in the dressing room`)),
      h(
        "section.card",
        { "aria-label": "Wardrobe" },
        wardrobe,
        h(
          "div.row.spread",
          { key: "ways" },
          button("Back to the story", () => leave("back"), { class: "quiet" }),
          button(onward, () => leave("next"), { class: "primary big" }),
        ),
      ),
    ),
  ];
}
