// Every weight at a glance: a row for each emotion seen, and a column for each that might be felt.
import { h } from "../../shared/dom.js";
import { spaced } from "../../shared/words.js";
import { families } from "../words.js";
import { weightRow } from "./weight_row.js";

/**
 * @import { Cell, Emotion, Relationship } from "../messages.js"
 * @import { Studio } from "../types.js"
 */

/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SOURCES = { own: "set here", kind: "from the kind", head: "from the family's head" };

/**
 * @param {Studio} studio
 * @param {Relationship} relationship
 */
export function heatMap(studio, relationship) {
  const { scene, selection, select } = studio;
  const [sees, feels] = selection.cell;
  const rows = families(scene).flatMap(({ emotions }) => emotions);
  const felt = new Set([feels, ...relationship.cells.map((cell) => cell.feels)]);
  const columns = rows.filter(({ label, head }) => label === head || felt.has(label));
  const find = (/** @type {string} */ seen, /** @type {string} */ label) =>
    relationship.cells.find((cell) => cell.sees === seen && cell.feels === label);

  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const row = rows[rows.findIndex(({ label }) => label === sees) + step[0]];
    const column = columns[columns.findIndex(({ label }) => label === feels) + step[1]];
    if (row && column) select({ cell: [row.label, column.label] });
    /** @type {HTMLElement | null} */ (document.querySelector('.heat [aria-selected="true"]'))?.focus();
  };
  const square = (/** @type {Emotion} */ row, /** @type {Emotion} */ column) => {
    const cell = find(row.label, column.label);
    const chosen = row.label === sees && column.label === feels;
    const weight = cell?.weight.toFixed(2);
    const amount = cell ? `${weight}, ${SOURCES[cell.source]}` : "0";
    const title = `Sees ${spaced(row.label)}, feels ${spaced(column.label)}: ${amount}`;
    const properties = {
      key: column.label,
      title,
      tabindex: chosen ? 0 : -1,
      "aria-label": title,
      "aria-selected": chosen,
      "data-family": cell && cell.weight < 0 ? "neutral" : column.family,
      "data-source": cell?.source,
      "--weight": Math.abs(cell?.weight ?? 0),
      onclick: () => select({ cell: [row.label, column.label] }),
    };
    return h("td", properties, weight?.replace("0.", "."));
  };
  const heading = (/** @type {Emotion} */ { label, head }, /** @type {string} */ scope) =>
    h("th", { key: label, scope, class: label === head ? "head" : null }, h("span", {}, spaced(label)));

  /** @type {Cell} */
  const nothing = { sees, feels, weight: 0, source: "kind", usual: null };
  const table = h(
    "table.heat",
    { role: "grid", "aria-label": "Weights, by emotion seen and felt", onkeydown },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("th.corner", {}, "feels →\nsees ↓"),
        columns.map((column) => heading(column, "col")),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((row) =>
        h(
          "tr",
          { key: row.label },
          heading(row, "row"),
          columns.map((each) => square(row, each)),
        ),
      ),
    ),
  );
  return [
    h("div.scroll.map", {}, table),
    h(
      "ul.legend.sources",
      {},
      Object.entries(SOURCES).map(([source, text]) => h("li", { "data-source": source }, text)),
    ),
    h("div.footer", {}, weightRow(studio, relationship, find(sees, feels) ?? nothing)),
  ];
}
