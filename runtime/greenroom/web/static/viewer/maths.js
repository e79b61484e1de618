/** @import { Camera, Vector } from "./types.js" */

// As in stage/cameras/camera.py.
const FARTHEST = 6000;
const NEAR_SHARE = 0.04;

/** @type {(a: Vector, b: Vector) => Vector} */
export const add = (a, b) => a.map((value, axis) => value + b[axis]);

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => a.map((value, axis) => value - b[axis]);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

/** @type {(a: Vector, factor: number) => Vector} */
export const scale = (a, factor) => a.map((value) => value * factor);

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** @type {(a: Vector) => Vector} */
export const unit = (a) => scale(a, 1 / (Math.sqrt(dot(a, a)) || 1));

/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const multiply = (a, b) => [
  a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
  a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
  a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
  a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
];

/** @type {(rotation: Vector) => Vector} */
export const inverse = (rotation) => [-rotation[0], -rotation[1], -rotation[2], rotation[3]];

/** @type {(rotation: Vector, vector: Vector) => Vector} */
export function rotate(rotation, vector) {
  const aside = cross(rotation, vector);
  const inward = cross(rotation, aside);
  return vector.map((value, axis) => value + 2 * (rotation[3] * aside[axis] + inward[axis]));
}

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mixRotations = (a, b, share) => unit(mix(a, dot(a, b) < 0 ? scale(b, -1) : b, share));

/** @type {(camera: Camera) => number} */
export const zoomOf = (camera) => 1 / Math.tan((camera.fov * Math.PI) / 360);

/**
 * From world space to clip space, as four rows.
 * @param {Camera} camera
 * @param {number} aspect
 * @returns {Vector[]}
 */
export function viewProjection(camera, aspect) {
  const away = subtract(camera.eye, camera.target);
  const back = unit(away);
  const right = unit(cross([0, 1, 0], back));
  const [x, y, z] = [right, cross(back, right), back].map((axis) => [...axis, -dot(axis, camera.eye)]);
  const near = NEAR_SHARE * Math.hypot(...away);
  const far = FARTHEST + near / NEAR_SHARE;
  const depth = add(scale(z, (far + near) / (near - far)), [0, 0, 0, (2 * far * near) / (near - far)]);
  return [scale(x, zoomOf(camera) / aspect), scale(y, zoomOf(camera)), depth, scale(z, -1)];
}
