// Finding room on the screen.
import { clamp } from "../maths.js";

/** @import { Box, Size, Vector } from "../types.js" */

const MARGIN = 6; // pixels from the edge
const [COLUMNS, ROWS] = [24, 20];
const CROSSING = 120; // What a tail over something costs, as pixels of distance.

/** @type {(left: number, top: number, size: Size) => Box} */
export const boxAt = (left, top, { width, height }) => ({ left, top, right: left + width, bottom: top + height });

/** @type {(box: Box, by: number) => Box} */
export const grown = (box, by) => ({
  left: box.left - by,
  top: box.top - by,
  right: box.right + by,
  bottom: box.bottom + by,
});

/** @type {(box: Box, others: Box[]) => boolean} */
export const overlaps = (box, others) =>
  others.some((it) => box.left < it.right && it.left < box.right && box.top < it.bottom && it.top < box.bottom);

/** @type {(box: Box, point: Vector, inset: number) => Vector} */
export const nearestIn = (box, [x, y], inset) => [
  clamp(x, box.left + inset, box.right - inset),
  clamp(y, box.top + inset / 2, box.bottom - inset / 2),
];

/**
 * The free place that is best for a box whose lower edge would like to have its middle at `wish`.
 * @param {Size} box
 * @param {Vector} wish
 * @param {Box[]} taken
 * @param {Size} screen
 * @returns {{ box: Box, cost: number } | undefined}
 */
export function findRoom(box, wish, taken, screen) {
  const [lastLeft, lastTop] = [screen.width - box.width - MARGIN, screen.height - box.height - MARGIN];
  if (Math.min(lastLeft, lastTop) < MARGIN) return undefined;
  const [bestLeft, bestTop] = [wish[0] - box.width / 2, wish[1] - box.height];
  let found;
  for (const top of [clamp(bestTop, MARGIN, lastTop), ...spread(lastTop, ROWS)]) {
    for (const left of [clamp(bestLeft, MARGIN, lastLeft), ...spread(lastLeft, COLUMNS)]) {
      const place = boxAt(left, top, box);
      const root = nearestIn(place, wish, 0);
      // Lower than it wishes, a bubble hides bodies.
      let cost = Math.hypot(root[0] - wish[0], root[1] - wish[1]) + 0.3 * Math.abs(left - bestLeft);
      cost += 0.8 * Math.max(top - bestTop, 0);
      if ((found && cost >= found.cost) || overlaps(place, taken)) continue;
      cost += CROSSING * taken.filter((each) => crosses(root, wish, each)).length;
      if (!found || cost < found.cost) found = { box: place, cost };
    }
  }
  return found;
}

/** @type {(from: Vector, to: Vector, box: Box) => boolean} */
function crosses(from, to, box) {
  /** @type {(axis: number, edges: number[]) => number[]} */
  const shares = (axis, edges) => edges.map((edge) => (edge - from[axis]) / (to[axis] - from[axis] || 1e-9));
  const [across, down] = [shares(0, [box.left, box.right]), shares(1, [box.top, box.bottom])];
  return Math.max(Math.min(...across), Math.min(...down), 0) < Math.min(Math.max(...across), Math.max(...down), 1);
}

/** @type {(last: number, count: number) => number[]} */
const spread = (last, count) => Array.from({ length: count + 1 }, (_, at) => MARGIN + ((last - MARGIN) * at) / count);
