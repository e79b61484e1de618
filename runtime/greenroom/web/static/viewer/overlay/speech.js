// Bubbles over the picture, clear of faces, names and each other.

import { html, moveTo, reconcile, setAttributes, svg } from "../elements.js";
import { add, scale, subtract, unit } from "../maths.js";
import { Bubble, lineKey } from "./bubble.js";
import { findRoom, grown, nearestIn, overlaps } from "./layout.js";

/**
 * @import { Line, Member } from "../messages.js"
 * @import { Box, Frame, Sighting, Size, Vector } from "../types.js"
 */

const SHAPES = ["medium", "wide", "narrow", "tiny"]; // classes in viewer.css, in order of preference
const NEXT_SHAPE = 45; // What each step down costs, as pixels of distance.
const PAGED = 5; // A line that is not shown whole counts as so many steps more.
const GAP = 7; // pixels
const RETRY_MS = 400;
const MOST_BUBBLES = 8;

class PlacedBubble extends Bubble {
  tail = svg("path", {});
  /** @type {Box | undefined} */
  box;
  /** @type {Vector} Where it wished to be when it was placed. */
  wish = [];
  tried = Number.NEGATIVE_INFINITY;

  /**
   * @param {Vector} wish
   * @param {Box[]} taken
   * @param {Size} screen
   */
  place(wish, taken, screen) {
    const options = SHAPES.flatMap((shape, rank) => {
      this.element.dataset.shape = shape;
      const size = { width: this.element.offsetWidth, height: this.element.offsetHeight };
      const room = findRoom(size, wish, taken, screen);
      const paged = this.words.scrollHeight > this.words.clientHeight + 2;
      return room ? [{ shape, box: room.box, cost: room.cost + NEXT_SHAPE * (rank + (paged ? PAGED : 0)) }] : [];
    });
    const best = options.sort((a, b) => a.cost - b.cost).at(0);
    this.box = best?.box;
    this.wish = wish;
    this.tried = performance.now();
    this.element.classList.toggle("unplaced", !best);
    if (!best) return;
    this.element.dataset.shape = best.shape;
    moveTo(this.element, best.box.left, best.box.top);
  }

  /** @param {Line} line */
  outgrows(line) {
    const size = () => [this.element.offsetWidth, this.element.offsetHeight].join();
    const before = line.reached === null ? "" : size();
    return this.grow(line) && size() !== before;
  }

  remove() {
    super.remove();
    this.tail.remove();
  }
}

export class Speech {
  #tails = svg("svg", { class: "layer tails", "aria-hidden": "true" });
  element = html("div", "layer", this.#tails);
  /** @type {Map<string, PlacedBubble>} */
  #bubbles = new Map();
  #screen = "";

  constructor() {
    this.element.setAttribute("aria-live", "polite");
  }

  /**
   * A bubble keeps still for as long as its place is free and its speaker near. Someone unseen speaks from below.
   * @param {Frame} frame
   * @param {Sighting[]} sightings
   * @param {Box[]} avoid
   * @param {Size} screen
   */
  show({ description, time, camera }, sightings, avoid, screen) {
    const lines = description.lines
      .filter(({ text }) => text.trim())
      .sort((a, b) => a.began - b.began)
      .slice(-MOST_BUBBLES);
    /** @param {Line} line */
    const make = (line) => {
      const members = [...description.cast, ...description.unseen];
      const speaker = /** @type {Member} */ (members.find(({ name }) => name === line.name));
      const bubble = new PlacedBubble(speaker, line, this.element);
      this.#tails.append(bubble.tail);
      return bubble;
    };
    const afresh = this.#screen !== [screen.width, screen.height, camera.take].join();
    this.#screen = [screen.width, screen.height, camera.take].join();
    const taken = [...sightings.map(({ face }) => face), ...avoid];
    for (const [index, bubble] of reconcile(this.#bubbles, lines, lineKey, make).entries()) {
      const speaker = sightings.find(({ member }) => member.name === lines[index].name);
      const em = Number.parseFloat(getComputedStyle(bubble.element).fontSize);
      const wish = speaker ? [speaker.crown[0], speaker.crown[1] - 1.6 * em] : [screen.width / 2, screen.height];
      const strayed = Math.hypot(...subtract(wish, bubble.wish)) > 3 * em;
      const unsettled = bubble.box
        ? strayed || overlaps(bubble.box, taken)
        : performance.now() > bubble.tried + RETRY_MS;
      const spaced = taken.map((box) => grown(box, GAP));
      if (bubble.outgrows(lines[index]) || afresh || unsettled) bubble.place(wish, spaced, screen);
      if (bubble.box) taken.push(bubble.box);
      setAttributes(bubble.tail, { d: bubble.box && speaker ? tail(bubble.box, speaker, em) : "" });
      bubble.follow(lines[index], time);
    }
  }
}

/**
 * From inside the bubble to just short of the speaker's head.
 * @param {Box} box
 * @param {Sighting} speaker
 * @param {number} em
 */
function tail(box, { face, crown }, em) {
  const radius = (face.bottom - face.top) / 2;
  const centre = [(face.left + face.right) / 2, (face.top + face.bottom) / 2];
  const root = nearestIn(box, [crown[0], crown[1] + radius], 1.4 * em);
  const way = unit(subtract(root, centre));
  const tip = add(centre, scale(way, radius + 3));
  const aside = scale([-way[1], way[0]], 0.55 * em);
  return `M${[add(root, aside), tip, subtract(root, aside)].map((point) => point.map((each) => each.toFixed(1))).join("L")}Z`;
}
