// From the turns of a figure's spring joints to the texture that bodies/shaders/springs.glsl reads.
import { add, rotate, scale, subtract } from "../maths.js";

/** @import { Pose, Vector } from "../types.js" */

/**
 * @typedef {object} SpringRig What motion/springs/rig.py says of each spring joint, and of its head.
 * @property {number[]} parents
 * @property {number[][]} carriers
 * @property {number[][]} shares
 * @property {Vector[][]} offsets
 */

const UNIT = 15; // Pictures take their units from 0 upward, and never reach this one.
const STILL = new Float32Array([0, 0, 0, 1, 0, 0, 0, 0]);

/**
 * A rotation and a shift for each joint. Each turns about its head, which its parent has moved.
 * @param {SpringRig | null} rig
 * @param {Pose} pose
 * @param {Vector[]} positions
 */
export function springTable(rig, pose, positions) {
  // They differ while a new look is on its way, and when the scene has turned springs off.
  if (!rig || rig.parents.length !== pose.springs.length) return STILL;
  const table = new Float32Array(8 * rig.parents.length);
  /** @type {Vector[]} */
  const shifts = [];
  for (const [joint, parent] of rig.parents.entries()) {
    let head = [0, 0, 0];
    for (const [each, carrier] of rig.carriers[joint].entries()) {
      const carried = add(positions[carrier], rotate(pose.rotations[carrier], rig.offsets[joint][each]));
      head = add(head, scale(carried, rig.shares[joint][each]));
    }
    const moved = parent < 0 ? head : add(rotate(pose.springs[parent], head), shifts[parent]);
    shifts.push(subtract(moved, rotate(pose.springs[joint], head)));
    table.set(pose.springs[joint], 8 * joint);
    table.set(shifts[joint], 8 * joint + 4);
  }
  return table;
}

/** The table of the figure that is being drawn, on the graphics card. */
export class SpringTexture {
  /** @type {Float32Array | undefined} */
  #table;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.handle = gl.createTexture();
  }

  /** @type {(gl: WebGL2RenderingContext, program: WebGLProgram) => void} */
  static connect(gl, program) {
    gl.useProgram(program);
    gl.uniform1i(gl.getUniformLocation(program, "spring_table"), UNIT);
  }

  /** @param {Float32Array} table */
  use(table) {
    const { gl } = this;
    gl.activeTexture(gl.TEXTURE0 + UNIT);
    gl.bindTexture(gl.TEXTURE_2D, this.handle);
    if (table !== this.#table) {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 2, table.length / 8, 0, gl.RGBA, gl.FLOAT, table);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
      this.#table = table;
    }
    gl.activeTexture(gl.TEXTURE0);
  }
}
