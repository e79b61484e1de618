// From a pose to the numbers that the figure shaders read, as bodies/shader_inputs.py does for the window.
import { add, inverse, multiply, rotate, scale, subtract } from "../maths.js";

/**
 * @import { Rig } from "../messages.js"
 * @import { SpringRig } from "./springs.js"
 * @import { Pose, Vector } from "../types.js"
 */

/**
 * @typedef {object} Body
 * @property {Vector[]} bones From each joint's parent to the joint, at rest.
 * @property {Vector[]} bindPositions
 * @property {Vector[]} bindRotations
 * @property {SpringRig | null} springs
 * @property {Vector} headCentre From the head's joint.
 * @property {number} headRadius
 * @property {Record<string, Vector>} uniforms
 */

/** @type {(rig: Rig, body: Body, pose: Pose) => Vector[]} */
export function jointPositions(rig, body, pose) {
  /** @type {Vector[]} */
  const positions = [];
  for (const [joint, parent] of rig.parents.entries()) {
    positions.push(parent < 0 ? pose.hips : add(positions[parent], rotate(pose.rotations[parent], body.bones[joint])));
  }
  return positions;
}

/**
 * @param {Rig} rig
 * @param {Body} body
 * @param {Pose} pose
 * @param {Vector[]} positions
 */
export function figureUniforms(rig, body, pose, positions) {
  const skin = new Float32Array(8 * positions.length);
  for (const [joint, position] of positions.entries()) {
    const real = multiply(pose.rotations[joint], inverse(body.bindRotations[joint]));
    const shift = subtract(position, rotate(real, body.bindPositions[joint]));
    skin.set(real, 8 * joint);
    skin.set(scale(multiply([...shift, 0], real), 0.5), 8 * joint + 4);
  }
  const expression = new Float32Array(4 * Math.ceil(pose.face.length / 4));
  expression.set(pose.face);
  const landmarks = rig.landmarks.flatMap((joint) => [...positions[joint], 0]);
  return { ...body.uniforms, skin, expression, landmarks, features_shown: [1, 1, 1, 1] };
}
