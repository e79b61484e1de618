// A scene's own places, and the obstacles on its floor.
import { form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { capital, spaced } from "../../shared/words.js";
import { named, remover } from "../forms/collections.js";
import { append, fields, hint, inside, pair, put, spotAt } from "../forms/fields.js";

/**
 * @import { Field, Spot } from "../forms/fields.js"
 * @import { Studio } from "../types.js"
 */

const NEW_OBSTACLE = { at: [0, 1.5], size: [1, 0.4] };

/**
 * A place that has a height keeps it.
 * @type {(name: string) => Field}
 */
const coordinates = (name) => (spot) => {
  const own = inside(spot, name);
  const axes = own.value.length === 3 ? ["right", "up", "forward"] : ["right", "forward"];
  const boxes = axes.map((axis, index) => {
    const onchange = (/** @type {any} */ { target: { value, valueAsNumber } }) =>
      value &&
      put(own, (/** @type {Spot} */ latest) => axes.map((_, at) => (at === index ? valueAsNumber : latest.value[at])));
    const about = { type: "number", step: "any", value: own.value[index], "aria-label": `${spaced(name)}: ${axis}` };
    return h("label", {}, h("small", {}, axis), h("input", { ...about, onchange }));
  });
  return h("div.two.metres", {}, h("span", {}, capital(spaced(name))), boxes);
};

/** @param {Studio} studio */
export function places(studio) {
  return fields(spotAt(studio), [
    hint("A script can send people to a place by its name. Distances are metres from the middle of the stage."),
    named("places", { noun: "place", table: (name) => [coordinates(name)], start: [0, 1], flat: "bare" }),
  ]);
}

/** @param {Studio} studio */
export function obstacles(studio) {
  const all = spotAt(studio, "obstacles");
  const rows = /** @type {unknown[]} */ (all.value).map((_, index) => {
    const [own, name] = [inside(all, index), `Obstacle ${index + 1}`];
    const table = [
      pair("at", name, { names: ["right", "front"] }),
      pair("size", `Size of ${index + 1}`, { names: ["width", "depth"] }),
    ];
    return h("div.row.entry", {}, h("div.wide", {}, fields(own, table)), remover(own, name.toLowerCase()));
  });
  return [
    h("p.hint", {}, "People walk round these low boxes, as they do round the set's furniture."),
    h(
      "div.collection",
      {},
      rows,
      form("form.row", () => append(all, NEW_OBSTACLE), h("button", {}, "Add an obstacle")),
    ),
  ];
}
