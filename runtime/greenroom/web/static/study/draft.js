// What has been done on the present page. The browser keeps it until the server has acknowledged it.
import { recall, remember } from "../classroom/storage.js";

/** @import { ShownPage } from "./messages.js" */

export class Draft {
  /** @type {{ answer: string | number | null, response_ms: number | null }[]} */
  answers;
  /** @type {Record<string, number>} The counts and times that go with the answers. */
  viewing = { reloads: 0, page_ms: 0 };
  isWatched = false;
  isSent = false;
  #name;
  /** @type {number | undefined} When the clock would have started, had the page never been closed. */
  #started;

  /**
   * @param {string} name Under which it is kept.
   * @param {ShownPage} page
   */
  constructor(name, page) {
    this.#name = name;
    this.index = page.index;
    this.answers = page.questions.map(() => ({ answer: null, response_ms: null }));
    const kept = recall("localStorage", name);
    if (kept?.index !== page.index) return;
    Object.assign(this, kept);
    if (!this.isSent) this.add("reloads");
  }

  startClock() {
    this.#started ??= performance.now() - (this.viewing.page_ms ?? 0);
  }

  /**
   * @param {number} question
   * @param {string | number | null} answer
   */
  answer(question, answer) {
    this.answers[question] = { answer, response_ms: this.#elapsed() };
    this.keep();
  }

  /** @param {string} count */
  add(count, amount = 1) {
    this.viewing[count] = (this.viewing[count] ?? 0) + Math.round(amount);
    this.keep();
  }

  /** From now on it does not change. */
  seal() {
    this.viewing.page_ms = this.#elapsed();
    this.isSent = true;
    this.keep();
  }

  keep() {
    this.viewing.page_ms = this.#elapsed();
    remember("localStorage", this.#name, this);
  }

  #elapsed() {
    const started = this.isSent ? undefined : this.#started;
    return started === undefined ? (this.viewing.page_ms ?? 0) : Math.round(performance.now() - started);
  }
}
