// The controls that several panels share.
import { h } from "./dom.js";
import { called, capital, families, spaced } from "./words.js";

/**
 * @import { Child, Description, Properties } from "./dom.js"
 * @import { Concern, Overview } from "./types.js"
 */

const TAB = Math.random().toString(36).slice(2);
let gestures = 0;
addEventListener("pointerdown", () => gestures++, true);
addEventListener("keydown", ({ key }) => key === "Tab" && gestures++, true);

/** Names the present drag, or run of key presses in one control, so that it is undone as one step. */
export function gesture() {
  return `${TAB} ${gestures}`;
}

/**
 * @param {string} label
 * @param {Description} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  const labelled = h("label", {}, h("span.label", {}, label), control);
  return h("div.field", { key: label }, labelled, hint && h("small", {}, hint));
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Properties} [properties]
 */
export function button(text, onclick, properties = {}) {
  return h("button", { type: "button", onclick, ...properties }, text);
}

/**
 * @param {string} value
 * @param {[value: string, text: string][]} options
 * @param {(value: string) => unknown} choose
 * @param {Properties} [properties]
 */
export function menu(value, options, choose, properties = {}) {
  /** @type {[string, string][]} The file may hold a choice that the page cannot offer, such as a path. */
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return h(
    "select",
    { value, onchange: (event) => choose(event.target.value), ...properties },
    all.map(([each, text]) => h("option", { value: each }, text)),
  );
}

/**
 * @param {string[]} names
 * @returns {[string, string][]}
 */
export function worded(names) {
  return names.map((name) => [name, capital(spaced(name))]);
}

/**
 * @param {Overview} scene
 * @returns {[string, string][]}
 */
export function castOptions(scene) {
  return scene.cast.map(({ name }) => [name, called(name)]);
}

/**
 * @param {Overview} scene
 * @param {Properties} properties
 */
export function emotionMenu(scene, properties) {
  const groups = families(scene).map(({ family, emotions }) =>
    h(
      "optgroup",
      { label: capital(family) },
      emotions.map(({ label }) => h("option", { value: label }, spaced(label))),
    ),
  );
  return h("select", properties, groups);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} set
 */
export function toggle(label, checked, set) {
  const box = h("input", { type: "checkbox", checked, onchange: (event) => set(event.target.checked) });
  return h("label.toggle", { key: label }, box, label);
}

/**
 * The track is filled from zero to the value.
 * @param {{ label: string, value: number, least?: number, family?: string }} about
 * @param {(value: number, gesture: string) => unknown} set
 */
export function slider({ label, value, least = 0, family }, set) {
  const along = (/** @type {number} */ point) => (point - least) / (1 - least);
  const input = h("input", {
    type: "range",
    min: least,
    max: 1,
    step: 0.01,
    value,
    "aria-label": label,
    "data-family": family,
    "--zero": along(0),
    "--from": along(Math.min(value, 0)),
    "--to": along(Math.max(value, 0)),
    oninput: (event) => set(event.target.valueAsNumber, gesture()),
  });
  return [input, h("span.number", { "aria-hidden": true }, value.toFixed(2))];
}

/**
 * A form whose fields keep what was typed in them.
 * @param {string} name A tag and classes, as for `h`.
 * @param {(values: Record<string, string>, form: HTMLFormElement) => unknown} submit
 * @param {...(Child | Child[])} children
 */
export function form(name, submit, ...children) {
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const sent = /** @type {HTMLFormElement} */ (event.target);
    submit(/** @type {Record<string, string>} */ (Object.fromEntries(new FormData(sent))), sent);
  };
  return h(name, { onsubmit, autocomplete: "off" }, ...children);
}

/**
 * @template {string} Name
 * @param {string} id
 * @param {[Name, string][]} all
 * @param {Name} chosen
 * @param {(name: Name) => void} choose
 * @param {Child[]} panel
 */
export function tabs(id, all, chosen, choose, panel) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const next = step && all.at((all.findIndex(([name]) => name === chosen) + step) % all.length);
    if (!next) return;
    choose(next[0]);
    document.getElementById(`${id}-${next[0]}`)?.focus();
  };
  const buttons = all.map(([name, text]) =>
    button(text, () => choose(name), {
      id: `${id}-${name}`,
      role: "tab",
      "aria-selected": name === chosen,
      tabindex: name === chosen ? 0 : -1,
    }),
  );
  return [
    h("div.tabs", { key: id, id, role: "tablist", "aria-label": capital(id), onkeydown }, buttons),
    h("div.panel", { key: chosen, role: "tabpanel", "aria-labelledby": `${id}-${chosen}` }, panel),
  ];
}

/** @param {Concern[]} concerns */
export function cautions(concerns) {
  const notes = concerns.map(({ message }) => h("p.caution", { title: message }, `Warning: ${message}.`));
  return h("div.cautions", { key: "cautions", "aria-live": "polite" }, notes);
}
