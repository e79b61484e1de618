// Where each figure appears on the screen.
import { clamp, dot, viewProjection, zoomOf } from "../maths.js";

/** @import { Camera, Presence, Sighting, Size, Vector } from "../types.js" */

const SLACK = 0.14; // metres that someone may sway before what hangs on them follows

export class Spotter {
  /** @type {Map<string, { head: Vector, feet: Vector }>} */
  #steady = new Map();

  /**
   * Those whose heads are in the picture, nearest first.
   * @param {Presence[]} presences
   * @param {Camera} camera
   * @param {Size} size
   * @returns {Sighting[]}
   */
  spot(presences, camera, { width, height }) {
    const rows = viewProjection(camera, width / height);
    /** @param {Vector} point */
    const project = (point) => {
      const [x, y, , depth] = rows.map((row) => dot(row, [...point, 1]));
      return [((x / depth + 1) * width) / 2, ((1 - y / depth) * height) / 2, depth];
    };
    const before = this.#steady;
    this.#steady = new Map();
    const sightings = presences.map(({ member, head, radius, feet }) => {
      const last = before.get(member.name);
      const steady = { head: trailing(last?.head, head), feet: trailing(last?.feet, feet) };
      this.#steady.set(member.name, steady);
      const [x, y, depth] = project(head);
      const reach = (radius * zoomOf(camera) * height) / 2 / depth;
      return {
        member,
        face: { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach },
        crown: project([steady.head[0], steady.head[1] + radius, steady.head[2]]),
        feet: project(steady.feet),
        seen: depth > 0 && x > 0 && x < width && y > 0 && y < height,
      };
    });
    return sightings.filter(({ seen }) => seen).sort((a, b) => a.feet[2] - b.feet[2]);
  }
}

/** @type {(last: Vector | undefined, point: Vector) => Vector} */
const trailing = (last, point) =>
  point.map((value, axis) => clamp(last?.[axis] ?? value, value - SLACK, value + SLACK));
