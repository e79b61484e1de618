// Why each character feels as it does, and who caught what from whom. It is shut until the reader opens it.
import { html } from "../elements.js";

/** @import { Description, Reason } from "../messages.js" */

export class Reasons {
  #list = html("ul", "");
  element = html("details", "reasons", html("summary", "", "Why?"), this.#list);
  /** @type {Reason[] | undefined} */
  #shown;

  constructor() {
    this.element.hidden = true;
    this.#list.tabIndex = 0; // So that a keyboard can scroll it.
  }

  /** @param {Description} description */
  show({ reasons }) {
    if (!reasons || reasons === this.#shown) return;
    this.#shown = reasons;
    this.element.hidden = !(reasons.length || this.element.open);
    const entries = reasons.map(({ label, word, colour, notes }) => {
      const feeling = html("span", "mood", word);
      feeling.style.setProperty("--mood", colour);
      return html("li", "", html("bdi", "name", label), " ", feeling, ...notes.map((note) => html("p", "", note)));
    });
    this.#list.replaceChildren(...(entries.length ? entries : [html("li", "", "Nothing to explain just now.")]));
  }
}
