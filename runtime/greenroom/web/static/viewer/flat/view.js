// The stage without WebGL: a face, a name and an emotion for each character, and what they say.

import { html, reconcile, setText } from "../elements.js";
import { Bubble, lineKey } from "../overlay/bubble.js";
import { drawPortrait } from "./portrait.js";

/**
 * @import { Line, Member } from "../messages.js"
 * @import { Frame, Size, View } from "../types.js"
 */

const CARD_EMS = { width: 12, height: 27 }; // what each face needs in a row, as viewer.css has it

class Card {
  /** @type {Map<string, Bubble>} */
  #bubbles = new Map();
  #says = html("div", "says");
  #mood = html("span", "mood");

  /** @param {Member} member */
  constructor(member) {
    this.portrait = drawPortrait(member.portrait);
    const caption = html("div", "caption", html("bdi", "name", member.label), this.#mood);
    this.element = html("li", "card", this.portrait.element, caption, this.#says);
    this.#says.setAttribute("aria-live", "polite");
  }

  /**
   * @param {Frame} frame
   * @param {number} row
   */
  show({ description, poses, time }, row) {
    const [member, mood] = [description.cast[row], description.moods[row]];
    const channels = description.rig.faceChannels.map((name, channel) => [name, poses[row].face[channel]]);
    this.portrait.show(Object.fromEntries(channels), poses[row].prop?.name);
    setText(this.#mood, mood.word);
    this.element.style.setProperty("--mood", mood.colour);
    const lines = description.lines.filter(({ name }) => name === member.name);
    const [bubble] = reconcile(this.#bubbles, lines, lineKey, (line) => new Bubble(member, line, this.#says));
    bubble?.follow(lines[0], time);
  }

  remove() {
    this.element.remove();
  }
}

/**
 * `scrollIntoView` would also scroll a page that embeds the viewer.
 * @param {HTMLElement} card
 * @param {HTMLElement} scroller
 * @param {number} margin
 */
function reveal({ offsetTop, offsetHeight }, scroller, margin) {
  const least = offsetTop + offsetHeight + margin - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, least), offsetTop - margin);
}

/** @returns {View} */
export function flatView() {
  const [title, list] = [html("p", "title"), html("ul", "cards")];
  const captions = html("div", "captions");
  captions.setAttribute("aria-live", "polite");
  const element = html("div", "layer flat", title, list, captions);
  /** @type {Map<string, Bubble>} */
  const unseenLines = new Map();
  /** @type {Map<string, Card>} */
  const cards = new Map();
  let followed = "";

  /** @param {Frame} frame */
  function showUnseenLines({ description: { unseen, lines }, time }) {
    const speakers = new Map(unseen.map((member) => [member.name, member]));
    const theirs = lines.filter(({ name }) => speakers.has(name));
    /** @param {Line} line */
    const make = (line) => new Bubble(/** @type {Member} */ (speakers.get(line.name)), line, captions);
    for (const [index, bubble] of reconcile(unseenLines, theirs, lineKey, make).entries()) {
      bubble.follow(theirs[index], time);
    }
  }

  /** @type {(frame: Frame, size: Size) => boolean} */
  function show(frame, { width, height }) {
    const { cast } = frame.description;
    const em = Number.parseFloat(getComputedStyle(element).fontSize);
    const isShort = element.classList.toggle("short", height < CARD_EMS.height * em);
    element.classList.toggle(
      "compact",
      width < (CARD_EMS.width * cast.length + 2) * em || isShort || !!frame.description.crowd,
    );
    setText(title, frame.description.title);
    const shown = reconcile(
      cards,
      cast,
      (member) => JSON.stringify(member),
      (member) => new Card(member),
    );
    for (const [row, card] of shown.entries()) {
      if (list.children[row] !== card.element) list.insertBefore(card.element, list.children[row] ?? null);
      card.show(frame, row);
    }
    showUnseenLines(frame);
    // Only when the line or the room changes, so that a reader can still scroll away.
    const latest = [...frame.description.lines].sort((one, other) => other.began - one.began)[0];
    const now = latest ? `${lineKey(latest)} ${width} ${height}` : "";
    const speaker = shown[cast.findIndex(({ name }) => name === latest?.name)];
    if (speaker && now !== followed) reveal(speaker.element, element, em / 2);
    followed = now;
    return true;
  }
  return { detail: null, element, show, close: () => element.remove() };
}
