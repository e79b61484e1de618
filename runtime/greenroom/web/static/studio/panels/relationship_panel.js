// How one character responds to another: a kind in plain words, and then its weights.
import { button, form, menu, tabs } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { spaced, withArticle } from "../../shared/words.js";
import { castOptions, cautions, emotionMenu } from "../forms/controls.js";
import { called } from "../words.js";
import { actions } from "./actions.js";
import { closeness } from "./contagion.js";
import { heatMap } from "./heat_map.js";
import { concernsOf, relationshipOf } from "./relationships.js";
import { weightRow } from "./weight_row.js";

/**
 * @import { Relationship } from "../messages.js"
 * @import { Studio } from "../types.js"
 */

const NEW_WEIGHT = 0.5;

/** @param {Studio} studio */
export function relationshipPanel(studio) {
  const { scene, selection, select } = studio;
  if (scene.cast.length < 2) return [h("p.empty", {}, "A relationship takes two. Add someone to the cast.")];
  const { character, to } = selection;
  const relationship = relationshipOf(scene, selection);
  const [first] = relationship.cells;
  const others = castOptions(scene).filter(([name]) => name !== character);
  return [
    h(
      "div.row.heading",
      {},
      "How",
      menu(character, castOptions(scene), (name) => select({ character: name }), { "aria-label": "Who responds" }),
      "responds to",
      menu(to, others, (name) => select({ to: name }), { "aria-label": "To whom" }),
      button("⇄", () => select({ character: to, to: character }), {
        class: "quiet",
        title: "The other way round",
        "aria-label": "The other way round",
      }),
    ),
    kinds(studio, relationship),
    h("p.reading", { "aria-live": "polite" }, h("bdi", {}, called(character)), reading(studio, relationship)),
    ownWeights(studio, relationship),
    ...tabs(
      "weights",
      [
        ["sliders", "Sliders"],
        ["map", "Heat map"],
        ["actions", "Actions"],
        ["contagion", "Contagion"],
      ],
      selection.weights,
      (weights) => select({ weights, ...(first && { cell: [first.sees, first.feels] }) }),
      { sliders, actions, map: heatMap, contagion: closeness }[selection.weights](studio, relationship),
    ),
    cautions(concernsOf(scene, selection)), // Last, so that a slider does not move when one appears.
  ];
}

/**
 * @param {Studio} studio
 * @param {Relationship & { listed: boolean }} relationship
 */
function kinds({ scene, selection: { character, to }, edit }, { kind, listed }) {
  /** @type {(text: string, title: string, checked: boolean, value: string | null) => import("../../shared/dom.js").Description} */
  const chip = (text, title, checked, value) => {
    const onchange = () => edit({ type: "kind", character, to, value });
    return h(
      "label.chip",
      { title, class: checked && "checked" },
      h("input", { type: "radio", name: "kind", checked, onchange }),
      text,
    );
  };
  return h(
    "div.chips",
    { key: "kinds", role: "group", "aria-label": `What ${character} is to ${to}` },
    scene.kinds.map(({ name, description }) => chip(spaced(name), description, listed && kind === name, name)),
    chip("no kind", "only the weights that you add", listed && !kind, null),
    // Not a radio button, because passing over it with the arrow keys would discard the pair's own weights.
    button("default", () => edit({ type: "unrelate", character, to }), {
      class: "chip",
      title: "the scene's default relationship, and no weights of your own",
      "aria-pressed": !listed,
    }),
  );
}

/**
 * @param {Studio} studio
 * @param {Relationship & { listed: boolean }} relationship
 */
function reading({ scene, selection }, { kind, cells, listed, model }) {
  const to = called(selection.to);
  if (model === "contagion") {
    return ` catches ${to}'s emotions${kind ? `, as ${withArticle(kind)}` : ""}. The Contagion tab applies, and the weights do not.`;
  }
  if (!kind) return cells.length ? ` responds to ${to} only as below.` : ` does not respond to ${to}.`;
  const description = scene.kinds.find(({ name }) => name === kind)?.description;
  return ` is ${withArticle(kind)} to ${to}${listed ? "" : " by default"}${description ? `: ${description}` : ""}.`;
}

/**
 * The kind's description does not know of them. The row is there even when empty, so that no slider moves in a drag.
 * @param {Studio} studio
 * @param {Relationship} relationship
 */
function ownWeights({ selection: { character, to }, edit }, { kind, cells, actions: rules, model }) {
  const inForce = model === "contagion" ? rules : [...cells, ...rules];
  const count = kind ? inForce.filter(({ source }) => source === "own").length : 0;
  const [words, them] = count === 1 ? ["weight of your own remains", "it"] : ["weights of your own remain", "them"];
  const clear = () => edit({ type: "clearweights", character, to });
  return h(
    "div.row.own-weights",
    { key: "own", "aria-live": "polite" },
    count > 0 && [h("span.wide", {}, `But ${count} ${words}.`), button(`Clear ${them}`, clear, { class: "small" })],
  );
}

/**
 * @param {Studio} studio
 * @param {Relationship} relationship
 */
function sliders(studio, relationship) {
  const { scene, selection, edit } = studio;
  const { character, to } = selection;
  const listed = relationship.cells.filter(({ source }) => source !== "head");
  const add = async (/** @type {Record<string, string>} */ { sees = "", feels = "" }) => {
    if (!listed.some((cell) => cell.sees === sees && cell.feels === feels)) {
      await edit({ type: "weight", character, to, sees, feels, value: NEW_WEIGHT });
    }
    const row = document.querySelector(`[data-cell="${CSS.escape(`${sees} ${feels}`)}"] input`);
    if (row instanceof HTMLElement) row.focus();
  };
  return [
    h(
      "div.scroll",
      { key: JSON.stringify([character, to]) },
      listed.map((cell) => weightRow(studio, relationship, cell)),
      listed.length === 0 && h("p.empty", {}, "Choose a kind above, or add a response below."),
    ),
    form(
      "form.row.footer",
      add,
      "Sees",
      emotionMenu(scene, { name: "sees", class: "wide", "aria-label": "Emotion seen" }),
      "feels",
      emotionMenu(scene, { name: "feels", class: "wide", "aria-label": "Emotion felt" }),
      h("button", { "aria-label": "Add response" }, "Add"),
    ),
  ];
}
