// The screens before and after the trials.
import { paragraphs, title } from "../classroom/widgets.js";
import { button, form } from "../shared/controls.js";
import { h } from "../shared/dom.js";

/**
 * @import { Child } from "../shared/dom.js"
 * @import { About, Standing } from "./messages.js"
 */

/**
 * @param {string} name
 * @param {string} heading
 * @param {Child[]} rest
 */
function screen(name, heading, ...rest) {
  return { name, heading, main: [title(heading, { dir: "auto" }), ...rest] };
}

/** @param {About} about */
function contact(about) {
  return about.contact && h("p", { key: "contact" }, h("strong", {}, "Contact: "), about.contact);
}

/**
 * @param {About} about
 * @param {boolean} asksForId
 * @param {(typedId: string | undefined) => void} agree
 * @param {() => void} decline
 */
export function consent(about, asksForId, agree, decline) {
  const input = h("input", { name: "id", required: true, autocapitalize: "none", spellcheck: "false" });
  const id = asksForId && h("label.field", {}, "Your ID on the recruiting site", input);
  const choices = h("div.row.end", {}, button("I do not agree", decline), h("button.primary.big", {}, "I agree"));
  const text = h("div.card", {}, paragraphs(about.consent), contact(about));
  return screen(
    "consent",
    about.title,
    form("form.stack", (values) => agree(values.id), text, id, choices),
  );
}

/** @param {() => void} back */
export function declined(back) {
  const words = "Nothing about you was stored. If you came from a recruiting site, please return your place there.";
  const card = h("div.card", {}, h("p", {}, words), h("div.row", {}, button("Go back", back)));
  return screen("declined", "You are not taking part", card);
}

/**
 * @param {Standing} standing
 * @param {Child} nextPerson
 */
export function ending({ about, ending: end, reference }, nextPerson) {
  const link = end?.completion_url && { href: end.completion_url, rel: "noreferrer" };
  const done = h(
    "div.card",
    {},
    h("p", {}, "You have finished, and all your answers are saved."),
    paragraphs(end?.debrief),
    end?.completion_code && h("p.aside", {}, "Your completion code", h("strong.code", {}, end.completion_code)),
    link && h("div.row", {}, h("a.button.primary.big", link, "Return to the recruiting site")),
  );
  const later = h("p", {}, "To withdraw later, give the researcher this reference: ", h("strong.code", {}, reference));
  return screen("finished", "Thank you", done, h("div.card", {}, later, contact(about)), h("div.row", {}, nextPerson));
}

/**
 * @param {About} about
 * @param {Child} nextPerson
 */
export function withdrawn(about, nextPerson) {
  const words = "Your answers have been deleted. If you came from a recruiting site, please return your place there.";
  const card = h("div.card", {}, h("p", {}, words), contact(about));
  return screen("withdrawn", "You have withdrawn", card, h("div.row", {}, nextPerson));
}
