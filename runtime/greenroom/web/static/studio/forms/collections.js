// Fields that hold any number of things: lists, and tables of named entries.
import { form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { capital, spaced } from "../../shared/words.js";
import { append, fields, fold, inside, put, textBox, unfold } from "./fields.js";

/**
 * @import { Field, Key, Spot } from "./fields.js"
 * @typedef {(spot: Spot) => [string, string][]} Offer
 */

/** @param {string} name */
const spelling = (name) => name.toLowerCase().replaceAll("-", " ").trim().split(/\s+/).join("_");

/**
 * @param {Spot} spot
 * @param {string} what
 * @param {string} [words]
 */
export function remover(spot, what, words = "×") {
  const onclick = (/** @type {any} */ { target }) => {
    // The keyboard's place would go with the button.
    target.closest(".collection")?.querySelector(":scope > form > :is(input, select)")?.focus({ preventScroll: true });
    put(spot, null);
  };
  return h(
    "button.quiet.danger",
    { type: "button", onclick, title: `Remove ${what}`, "aria-label": `Remove ${what}` },
    words,
  );
}

/**
 * @param {string} noun
 * @param {[string, string][] | undefined} offered Without them, it is typed.
 * @param {(value: string) => Promise<import("../messages.js").Answer>} add
 * @param {[string, string][]} [suggested]
 */
function adder(noun, offered, add, suggested) {
  const about = { name: "entry", required: true, "aria-label": `New ${noun}` };
  const submit = async (/** @type {Record<string, string>} */ { entry = "" }, /** @type {HTMLFormElement} */ sent) => {
    if (!(await add(entry)).refusal) sent.reset();
  };
  return form(
    "form.row",
    submit,
    offered
      ? h(
          "select.wide",
          about,
          h("option", { value: "" }, "Choose one to add…"),
          offered.map(([value, words]) => h("option", { key: value, value }, words)),
        )
      : h("input.wide", { ...about, placeholder: `New ${noun}`, list: suggested && `${noun}-names` }),
    suggested &&
      h(
        "datalist",
        { id: `${noun}-names` },
        suggested.map(([value]) => h("option", { value })),
      ),
    h("button", { "aria-label": `Add ${noun}` }, "Add"),
  );
}

/**
 * A list of texts, or of choices from an offer.
 * @type {(key: Key, label: string, noun: string, offer?: Offer) => Field}
 */
export const list = (key, label, noun, offer) => (spot) => {
  const own = inside(spot, key);
  /** @type {string[]} */
  const entries = own.value ?? [];
  const offered = offer?.(spot);
  const rows = entries.map((entry, index) => {
    const each = inside(own, index);
    return offered
      ? h("span.picked", {}, spaced(entry), remover(each, `${noun} ${spaced(entry)}`))
      : h(
          "div.row",
          {},
          textBox(each, { rows: 1, class: "wide", "aria-label": `${capital(noun)} ${index + 1}` }),
          remover(each, `${noun} ${index + 1}`),
        );
  });
  return h(
    "div.collection",
    { key, role: "group", "aria-label": label },
    h("span.label", { "aria-hidden": true }, label),
    h("div", { class: offered ? "picks" : "stack" }, rows),
    adder(
      noun,
      offered?.filter(([value]) => !entries.includes(value)),
      (entry) => append(own, entry),
    ),
  );
};

/**
 * @typedef {object} Entries
 * @property {string} noun
 * @property {(name: string, spot: Spot) => Field[]} table The fields of one entry, given the table that holds them all.
 * @property {unknown} [start] What a new one holds.
 * @property {Offer} [offer] The names to choose from. Without it, any is typed.
 * @property {Offer} [suggest] Some names that might be typed.
 * @property {(name: string) => string} [title]
 * @property {string[]} [inborn] Those that cannot be removed here.
 * @property {"bare" | "labelled"} [flat] Each is one row, bare or under a label, and not a folding section.
 */

/** @type {(key: Key, entries: Entries) => Field} */
export const named =
  (key, { noun, table, start = {}, offer, suggest, title = (name) => capital(spaced(name)), inborn, flat }) =>
  (spot) => {
    const own = inside(spot, key);
    const names = Object.keys(own.value ?? {});
    const id = (/** @type {string} */ name) => JSON.stringify([...own.place, spelling(name)]);
    const entries = names.map((name) => {
      const each = inside(own, name);
      const what = `${noun} ${spaced(name)}`;
      if (flat)
        return h(
          "div.row.entry",
          { key: name, class: flat === "labelled" && flat },
          h("div.wide", {}, fields(own, table(name, own))),
          remover(each, what),
        );
      const last = inborn?.includes(name)
        ? h("small", {}, "From their character file.")
        : remover(each, what, `Remove this ${noun}`);
      return fold(title(name), [...fields(each, table(name, own)), last], id(name));
    });
    const add = async (/** @type {string} */ name) => {
      unfold(id(name));
      if (!names.some((each) => id(each) === id(name))) return put(inside(own, name.trim()), start);
      own.studio.select({});
      return { refusal: null, script: false };
    };
    return h(
      "div.collection",
      { key },
      entries,
      adder(
        noun,
        offer?.(spot).filter(([value]) => !names.includes(value)),
        add,
        suggest?.(spot),
      ),
    );
  };
