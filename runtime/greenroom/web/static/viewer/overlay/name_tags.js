// The name under each figure.
import { html, moveTo, reconcile } from "../elements.js";
import { clamp } from "../maths.js";
import { boxAt, grown, overlaps } from "./layout.js";

/** @import { Box, Sighting, Size } from "../types.js" */

const GAP = 3; // pixels

/**
 * A tag slid clear of a neighbour's, if it is then still under its figure.
 * @type {(box: Box, placed: Box[], screen: Size) => Box}
 */
function aside(box, placed, screen) {
  const other = placed.find((each) => overlaps(grown(box, 1), [each]));
  if (!other) return box;
  const width = box.right - box.left;
  const left = box.left + box.right > other.left + other.right ? other.right + GAP : other.left - GAP - width;
  const fits = Math.abs(left - box.left) <= width / 2 && left >= 0 && left + width <= screen.width;
  return fits ? { ...box, left, right: left + width } : box;
}

export class Tags {
  element = html("div", "layer");
  /** @type {Map<string, HTMLElement>} */
  #tags = new Map();

  /**
   * A tag with no room is left out.
   * @param {Sighting[]} sightings
   * @param {Size} screen
   * @returns {Box[]} Where they went.
   */
  show(sightings, screen) {
    const tags = reconcile(
      this.#tags,
      sightings,
      ({ member }) => member.name + member.bright,
      ({ member }) => {
        const tag = html("bdi", "tag", member.label);
        tag.style.setProperty("--bright", member.bright);
        return this.element.appendChild(tag);
      },
    );
    const sizes = tags.map((tag) => ({ width: tag.offsetWidth, height: tag.offsetHeight }));
    const faces = sightings.map(({ face }) => face);
    const bodies = sightings.map(({ face, feet }) => ({ ...face, bottom: feet[1] }));
    /** @type {Box[]} */
    const placed = [];
    for (const [rank, { face, feet, crown }] of sightings.entries()) {
      const size = sizes[rank];
      const lowest = screen.height - size.height - 2 * GAP;
      const middle = feet[1] > screen.height ? crown[0] : feet[0];
      const left = clamp(middle - size.width / 2, GAP, screen.width - size.width - GAP);
      const top = Math.min(feet[1] + 0.25 * (face.bottom - face.top), lowest);
      // Over someone who stands in front, it would seem to name them.
      const behind = overlaps(boxAt(feet[0], feet[1], { width: 1, height: 1 }), bodies.slice(0, rank));
      const box = [0, 1, 2, -1]
        .map((row) => aside(boxAt(left, top + row * (size.height + 2 * GAP), size), placed, screen))
        .find((each) => !behind && each.top <= lowest && !overlaps(grown(each, 1), [...faces, ...placed]));
      tags[rank].classList.toggle("unplaced", !box);
      if (!box) continue;
      moveTo(tags[rank], box.left, box.top);
      placed.push(box);
    }
    return placed;
  }
}
