// One page of the study: its video, if it has one, and then its questions.
import { redraw } from "../classroom/screen.js";
import { title } from "../classroom/widgets.js";
import { button, form } from "../shared/controls.js";
import { element, h } from "../shared/dom.js";
import { Player } from "./player.js";
import { isMissing, questionCard } from "./questions.js";

/**
 * @import { Draft } from "./draft.js"
 * @import { ShownPage } from "./messages.js"
 * @import { Loaded } from "./player.js"
 */

export class Trial {
  #send;
  #isWatching;
  #showsMissing = false;

  /**
   * @param {ShownPage} page
   * @param {Draft} draft
   * @param {Promise<Loaded> | undefined} video
   * @param {{ send: () => void, watched: () => void }} events
   */
  constructor(page, draft, video, { send, watched }) {
    this.page = page;
    this.draft = draft;
    this.#send = send;
    this.#isWatching = Boolean(video) && !draft.isWatched;
    const ended = () => {
      [draft.isWatched, this.#isWatching] = [true, false];
      draft.keep();
      watched();
    };
    this.player = video && new Player(video, draft, ended);
  }

  /** @param {number} textLimit */
  screen(textLimit) {
    const { part, number, count, index, follows_practice } = this.page;
    const heading = {
      start: "Before the videos",
      practice: `Practice ${number} of ${count}`,
      trial: `Video ${number} of ${count}`,
      end: "Last questions",
    }[part];
    if (this.#isWatching) {
      const news = follows_practice && h("p.aside", {}, "The practice is over. From now on, your answers count.");
      return { name: `watch-${index}`, heading, main: [title(heading), news, this.player?.view()] };
    }
    this.draft.startClock();
    return { name: `answer-${index}`, heading, main: [title(heading), this.#form(textLimit)] };
  }

  /** @param {number} textLimit */
  #form(textLimit) {
    const { draft, page } = this;
    const state = { isSent: draft.isSent, showsMissing: this.#showsMissing, textLimit };
    const cards = page.questions.map((question, index) => {
      const give = (/** @type {string | number | null} */ answer) => {
        draft.answer(index, answer);
        redraw();
      };
      return questionCard({ question, id: `q${index}`, answer: draft.answers[index]?.answer ?? null, give }, state);
    });
    const replay = () => {
      this.#isWatching = true;
      redraw();
    };
    const mayReplay = this.player && !draft.isSent && (draft.viewing.plays ?? 0) <= page.replays;
    const next = h(
      "button.primary.big",
      { key: "next", "aria-disabled": draft.isSent },
      draft.isSent ? "Saving…" : "Next",
    );
    const buttons = h("div.row.end", { key: "buttons" }, mayReplay && button("Watch again", replay), next);
    return form("form.stack", () => this.#submit(), cards, buttons);
  }

  #submit() {
    const { draft, page } = this;
    if (draft.isSent) return;
    const missing = page.questions.findIndex((each, index) => isMissing(each, draft.answers[index]?.answer ?? null));
    this.#showsMissing = missing >= 0;
    redraw();
    if (missing >= 0) return void setTimeout(() => element(`q${missing}`).focus());
    draft.seal();
    this.#send();
  }
}
