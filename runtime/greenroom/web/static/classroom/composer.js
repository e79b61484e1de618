// The box in which a line is typed. What is in it outlives a reload, and a visit to another screen.
import { form } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { showLatestLine } from "./chat_scroll.js";
import { redraw } from "./screen.js";
import { recall, remember } from "./storage.js";
import { count } from "./widgets.js";

/** @import { Child, Properties } from "../shared/dom.js" */

const MOST_CHARACTERS = 300;
/** @type {Record<string, string>} */
let drafts = recall("sessionStorage", "drafts") ?? {};

/** @param {Record<string, string>} kept */
function keep(kept) {
  drafts = Object.fromEntries(Object.entries(kept).filter(([, text]) => text));
  remember("sessionStorage", "drafts", drafts);
  redraw();
}

/** For when the tab passes to someone else. */
export function forgetDrafts() {
  keep({});
}

/**
 * As the server counts. The box has no `maxlength`, which would cut pasted text in silence.
 * @param {string} text
 */
function excess(text) {
  return Math.max([...text.trim().replace(/\s+/g, " ")].length - MOST_CHARACTERS, 0);
}

/**
 * @param {string} draft Names what is being typed, and for whom.
 * @param {Properties} properties
 */
export function draftBox(draft, properties) {
  const value = drafts[draft] ?? "";
  const oninput = (/** @type {any} */ { target }) => keep({ ...drafts, [draft]: target.value });
  const about = { key: draft, name: "text", dir: "auto", enterkeyhint: "send", "aria-invalid": excess(value) > 0 };
  return h("input", { ...about, value, oninput, ...properties });
}

/** @param {string} draft */
export function lengthWarning(draft) {
  const over = excess(drafts[draft] ?? "");
  const words = `That is ${count(over, "character")} too long. Shorten it, or send it in two parts.`;
  return over > 0 && h("p.too-long", { key: "too long", role: "alert" }, words);
}

/**
 * Empties the form's box and gives what was in it, unless that is too long.
 * @param {string} draft
 * @param {HTMLFormElement} sent
 */
export function takeDraft(draft, sent) {
  const box = /** @type {HTMLInputElement} */ (sent.elements.namedItem("text"));
  const text = box.value.trim();
  if (excess(text)) return undefined;
  box.value = "";
  keep({ ...drafts, [draft]: "" });
  return text;
}

/**
 * @param {{ label: string, draft: string, verb?: string, usable?: boolean, focus?: boolean, before?: Child }} about
 * @param {(text: string) => unknown} send
 */
export function composer({ label, draft, verb = "Send", usable = true, focus = false, before }, send) {
  const submit = (/** @type {unknown} */ _, /** @type {HTMLFormElement} */ sent) => {
    const text = usable && takeDraft(draft, sent);
    if (!text) return;
    showLatestLine(sent);
    send(text);
  };
  return form(
    "form.composer",
    submit,
    lengthWarning(draft),
    before,
    draftBox(draft, { "aria-label": label, placeholder: `${label}…`, "data-focus": focus && "" }),
    h("button.primary", { "aria-disabled": !usable }, verb),
  );
}
