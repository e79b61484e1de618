// One line of speech as text.
import { html } from "../elements.js";
import { clamp } from "../maths.js";

/** @import { Line, Member } from "../messages.js" */

/** @type {(line: Line) => string} */
export const lineKey = (line) => JSON.stringify([line.name, line.began]);

export class Bubble {
  /**
   * @param {Member} speaker
   * @param {Line} line
   * @param {HTMLElement} parent
   */
  constructor(speaker, line, parent) {
    this.words = html("p", "words", line.text);
    this.words.dir = "auto";
    this.element = html("div", "bubble", html("bdi", "speaker", speaker.label), this.words);
    this.element.style.setProperty("--deep", speaker.deep);
    this.element.hidden = !line.text.trim();
    parent.append(this.element);
  }

  /**
   * Adds only the new words, so that a screen reader does not start again.
   * @param {Line} line
   * @returns {boolean} Whether there were any.
   */
  grow({ text }) {
    const shown = this.words.textContent ?? "";
    if (text === shown) return false;
    if (text.startsWith(shown)) this.words.append(text.slice(shown.length));
    else this.words.textContent = text;
    this.element.hidden = !text.trim();
    return true;
  }

  /**
   * A line too long for its bubble turns its pages as it is spoken.
   * @param {Line} line
   * @param {number} time
   */
  follow(line, time) {
    this.grow(line);
    const { clientHeight, scrollHeight } = this.words;
    const share =
      line.reached === null ? (time - line.began) / (line.ends - line.began) : line.reached / (line.text.length || 1);
    const spoken = clamp(share, 0, 0.999);
    const page = Number.parseFloat(getComputedStyle(this.words).height); // Unlike its box, a page cannot scale this.
    if (scrollHeight > clientHeight + 2) this.words.scrollTop = Math.floor((spoken * scrollHeight) / page) * page;
  }

  remove() {
    this.element.remove();
  }
}
