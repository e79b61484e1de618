// One line of speech as text.
import { html } from "../elements.js";
import { clamp } from "../maths.js";

/** @import { Line, Member } from "../messages.js" */

/** @type {(line: Line) => string} */
export const lineKey = (line) => JSON.stringify([line.name, line.began, line.text]);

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
    parent.append(this.element);
  }

  /**
   * A line too long for its bubble turns its pages as it is spoken.
   * @param {Line} line
   * @param {number} time
   */
  follow(line, time) {
    const { clientHeight, scrollHeight } = this.words;
    const spoken = clamp((time - line.began) / (line.ends - line.began), 0, 0.999);
    const page = this.words.getBoundingClientRect().height;
    if (scrollHeight > clientHeight + 2) this.words.scrollTop = Math.floor((spoken * scrollHeight) / page) * page;
  }

  remove() {
    this.element.remove();
  }
}
