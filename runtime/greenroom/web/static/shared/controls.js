// The controls that the studio and the classroom share.
import { h } from "./dom.js";
import { capital, spaced } from "./words.js";

/** @import { Child, Properties } from "./dom.js" */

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
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} set
 */
export function toggle(label, checked, set) {
  const box = h("input", { type: "checkbox", checked, onchange: (event) => set(event.target.checked) });
  return h("label.toggle", { key: label }, box, label);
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
