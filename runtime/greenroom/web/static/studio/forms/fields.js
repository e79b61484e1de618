// Forms made from tables of fields. A field shows the value under one key of the scene file, and writes it back there.
import { menu, toggle } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { spaced } from "../../shared/words.js";
import { field, slider } from "./controls.js";

/**
 * @import { Child } from "../../shared/dom.js"
 * @import { Overview } from "../messages.js"
 * @import { Studio } from "../types.js"
 * @typedef {string | number} Key
 * @typedef {{ studio: Studio, place: Key[], value: any }} Spot A place in the file, and what it holds.
 * @typedef {(spot: Spot) => Child | Child[]} Field It is given the table that its key is in.
 * @typedef {Record<string, string> | ((spot: Spot) => [string, string][])} Options Words by value.
 */

/** @type {Map<string, { text: string, over: string }>} Text that was refused, and the value that it was to replace. */
const unaccepted = new Map();
/** @type {Set<string>} */
const unfolded = new Set();

/**
 * @param {Studio} studio
 * @param {...Key} place
 */
export function spotAt(studio, ...place) {
  return place.reduce(inside, /** @type {Spot} */ ({ studio, place: [], value: studio.scene.values }));
}

/**
 * @param {Spot} spot
 * @param {Key} key
 * @returns {Spot}
 */
export function inside({ studio, place, value }, key) {
  return { studio, place: [...place, key], value: part(value, key) };
}

/** @type {(holder: any, key: Key) => any} */
const part = (holder, key) => (holder && Object.getOwnPropertyDescriptor(holder, key)?.value) ?? null;

/**
 * @param {Spot} spot
 * @param {unknown} value Null restores the default. A function makes it from the spot as earlier edits leave it.
 * @param {string} [gesture]
 */
export function put(spot, value, gesture) {
  return spot.studio.edit((latest) => {
    const now = followed(spot, latest);
    return now && { type: "put", place: now.place, value: typeof value === "function" ? value(now) : value };
  }, gesture);
}

/**
 * Adds to the end of a list.
 * @param {Spot} spot
 * @param {unknown} value
 */
export function append(spot, value) {
  return spot.studio.edit((latest) => {
    const now = followed(spot, latest);
    return now && { type: "put", place: [...now.place, now.value?.length ?? 0], value };
  });
}

/**
 * The same spot in a later scene, where a list's entries may have moved. Null if its entry has gone.
 * @param {Spot} spot
 * @param {Overview} scene
 */
function followed({ studio, place }, scene) {
  let [drawn, now] = [studio.scene.values, spotAt({ ...studio, scene })];
  for (const key of place) {
    const moved = typeof key === "number" ? indexNow(drawn, now.value ?? [], key) : key;
    if (moved === -1) return null;
    [drawn, now] = [part(drawn, key), inside(now, moved)];
  }
  return now;
}

/** @type {(drawn: any, now: unknown[], index: number) => number} */
function indexNow(drawn, now, index) {
  const isSame = (/** @type {unknown} */ entry) => JSON.stringify(entry) === JSON.stringify(drawn[index]);
  if (isSame(now[index])) return index;
  const found = now.findIndex(isSame);
  return found < 0 && now.length >= drawn.length ? index : found; // With none removed, it was only edited.
}

/**
 * @param {Spot} spot
 * @param {Field[]} table
 */
export function fields(spot, table) {
  return table.flatMap((each) => each(spot));
}

/**
 * Fields of the table under `key`.
 * @type {(key: Key, table: Field[]) => Field}
 */
export const under = (key, table) => (spot) => fields(inside(spot, key), table);

/** @type {(...table: Field[]) => Field} */
export const beside =
  (...table) =>
  (spot) =>
    h("div.pairs", { class: table.length === 3 && "three" }, fields(spot, table));

/** @type {(words: string) => Field} */
export const hint = (words) => () => h("p.hint", {}, words);

/** @type {(key: Key, label: string) => Field} */
export const flag = (key, label) => (spot) =>
  toggle(label, inside(spot, key).value, (on) => put(inside(spot, key), on));

/**
 * A box of so many `rows` holds paragraphs.
 * @type {(key: Key, label: string, about?: { hint?: string, rows?: number }) => Field}
 */
export const text =
  (key, label, about = {}) =>
  (spot) =>
    field(label, textBox(inside(spot, key), { rows: about.rows }), about.hint);

/**
 * @param {Spot} spot
 * @param {import("../../shared/dom.js").Properties} properties
 */
export function textBox(spot, properties) {
  const [id, over] = [JSON.stringify(spot.place), spot.value ?? ""];
  const kept = unaccepted.get(id);
  const value = kept && kept.over === over ? kept.text : over;
  const onchange = async (/** @type {any} */ { target }) => {
    unaccepted.set(id, { text: target.value, over });
    if (!(await put(spot, target.value || null)).refusal) unaccepted.delete(id);
  };
  return properties.rows
    ? h("textarea", { value, onchange, ...properties }, value)
    : h("input", { value, onchange, ...properties });
}

/**
 * The value "" stands for none.
 * @type {(key: Key, label: string, options: Options, hint?: string) => Field}
 */
export const choice = (key, label, options, hint) => (spot) => {
  const all = typeof options === "function" ? options(spot) : Object.entries(options);
  const own = inside(spot, key);
  return field(
    label,
    menu(own.value ?? "", all, (value) => put(own, value || null)),
    hint,
  );
};

/**
 * @param {Overview} scene
 * @param {boolean} [orNeutral]
 * @returns {[string, string][]}
 */
export function emotionOptions({ emotions }, orNeutral = false) {
  const labels = emotions.map(({ label }) => label).sort();
  return [...(orNeutral ? ["neutral"] : []), ...labels].map((label) => [label, spaced(label)]);
}

/**
 * A slider up to 1, with words for its `ends`. A value that the file may leave out shows `usual` until it is set.
 * @type {(key: Key, label: string, about?: { least?: number, ends?: [string, string], usual?: number }) => Field}
 */
export const dial =
  (key, label, { least = 0, ends, usual } = {}) =>
  (spot) => {
    const own = inside(spot, key);
    const reset = (/** @type {any} */ { target }) => {
      target.parentElement.querySelector("input").focus(); // The button is about to go.
      put(own, null);
    };
    return h(
      "div.dial",
      { key: label, "data-family": "confusion" },
      h("span", { "aria-hidden": true }, label),
      ends && h("small", {}, `${ends[0]} to ${ends[1]}`),
      h(
        "div.row",
        {},
        slider({ label, value: own.value ?? usual ?? 0, least }, (value, drag) => put(own, value, drag)),
      ),
      usual !== undefined &&
        own.value !== null &&
        h("button.reset", { type: "button", onclick: reset, "aria-label": `Reset ${label}` }, "reset"),
    );
  };

/**
 * @param {number | null} value
 * @param {(value: number | null) => unknown} set
 * @param {import("../../shared/dom.js").Properties} properties
 */
function numberBox(value, set, properties) {
  const onchange = (/** @type {any} */ { target }) => set(target.value ? target.valueAsNumber : null);
  return h("input", { type: "number", step: "any", value: value ?? "", onchange, ...properties });
}

/**
 * An empty box restores the default.
 * @type {(key: Key, label: string, about?: { hint?: string, blank?: string }) => Field}
 */
export const number =
  (key, label, about = {}) =>
  (spot) => {
    const own = inside(spot, key);
    return field(
      label,
      numberBox(own.value, (value) => put(own, value), { placeholder: about.blank }),
      about.hint,
    );
  };

/**
 * Two numbers. Without `names` they are the least and the most, and one pushes the other along.
 * @type {(key: Key, label: string, about?: { names?: [string, string], usual?: (spot: Spot) => number[] }) => Field}
 */
export const pair =
  (key, label, { names, usual } = {}) =>
  (spot) => {
    const own = inside(spot, key);
    const now = own.value ?? usual?.(spot);
    const boxes = (names ?? ["from", "to"]).map((name, end) => {
      const set = (/** @type {number | null} */ value) => {
        if (value === null) return put(own, null);
        return put(own, (/** @type {Spot} */ latest) => {
          const kept = (latest.value ?? usual?.(latest) ?? now)[1 - end];
          const other = names ? kept : (end ? Math.min : Math.max)(kept, value);
          return end ? [other, value] : [value, other];
        });
      };
      const about = { placeholder: own.value ? null : now[end], "aria-label": `${label}: ${name}` };
      return h("label", {}, h("small", {}, name), numberBox(own.value?.[end], set, about));
    });
    return h("div.two", { key: label }, h("span", { "aria-hidden": true }, label), boxes);
  };

/**
 * A section that starts closed, and then stays as it was left.
 * @param {string} title
 * @param {Child[]} children
 * @param {string} [id]
 */
export function fold(title, children, id = title) {
  const ontoggle = (/** @type {any} */ { target }) => (target.open ? unfolded.add(id) : unfolded.delete(id));
  return h(
    "details",
    { key: id, open: unfolded.has(id), ontoggle },
    h("summary", {}, title),
    h("div", { role: "group", "aria-label": title }, children),
  );
}

/** @param {string} id */
export function unfold(id) {
  unfolded.add(id);
}

/** @type {(title: string, table: Field[]) => Field} */
export const folded = (title, table) => (spot) =>
  fold(title, fields(spot, table), JSON.stringify([...spot.place, title]));

/**
 * A table that is there or not.
 * @type {(key: Key, label: string, table: Field[]) => Field}
 */
export const optional = (key, label, table) => (spot) => {
  const own = inside(spot, key);
  return [
    toggle(label, Boolean(own.value), (on) => put(own, on ? {} : null)),
    ...(own.value ? fields(own, table) : []),
  ];
};
