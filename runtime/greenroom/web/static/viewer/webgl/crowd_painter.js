// Draws a crowd as paper dolls on its ground, with the window's own shaders.
import { Mesh, Program, square } from "./gl.js";

/**
 * @import { Crowd } from "../stream/crowd.js"
 * @import { Uniforms } from "./gl.js"
 * @import { CrowdDescription } from "../messages.js"
 * @import { Camera } from "../types.js"
 */

const WIDTH = 1024; // of the records' texture, as in crowd_records.glsl
const CLOSE_SHOT = 5; // metres from its target, within which a camera sees through whoever is nearer
const [HEIGHT, LEAST_SHARE] = [1.55, 0.018]; // A doll is enlarged until it fills this much of the picture's height.

export class CrowdPainter {
  /** @type {CrowdDescription | undefined} */
  #description;
  /** @type {Record<string, Program>} */
  #programs = {};
  /** @type {Mesh | undefined} */
  #cards;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Crowd} crowd
   */
  constructor(gl, crowd) {
    this.gl = gl;
    this.crowd = crowd;
    this.sheet = square(gl, [-1, -1, -1, 1, 1, 1, 1, -1]);
    this.texture = /** @type {WebGLTexture} */ (gl.createTexture());
  }

  /**
   * Call it after the sky, with blending on and depth writing off, as it leaves them.
   * @param {Camera} camera
   * @param {boolean} paved
   * @param {...Uniforms} uniforms
   */
  paint(camera, paved, ...uniforms) {
    const { gl } = this;
    const { description, drawn } = this.crowd;
    if (!description) return;
    if (description !== this.#description) this.#prepare(description, drawn);
    const { ground, dolls, shadows } = this.#programs;
    if (paved && description.horizon) {
      ground.use(...uniforms, { area: description.area, centre: description.centre, horizon: description.horizon });
      this.sheet.draw();
    }
    this.#upload(camera);
    for (const program of [shadows, dolls]) {
      gl.depthMask(program === dolls);
      program.use(...uniforms, { people: [0, drawn] });
      this.#cards?.draw();
    }
    gl.depthMask(false);
  }

  /** @param {Camera} camera */
  #upload({ eye, target, fov }) {
    const { gl } = this;
    const { records, drawn } = this.crowd;
    const rows = Math.ceil((2 * drawn) / WIDTH);
    const texels = new Float32Array(4 * WIDTH * rows);
    texels.set(records);
    const least = (LEAST_SHARE * 2 * Math.tan((fov * Math.PI) / 360)) / HEIGHT;
    const aim = Math.hypot(...eye.map((each, axis) => each - target[axis]));
    const cleared = aim < CLOSE_SHOT ? aim : 0;
    for (let first = 0; first < records.length; first += 8) {
      const away = Math.hypot(records[first] - eye[0], eye[1] - HEIGHT, records[first + 1] - eye[2]);
      texels[first + 2] = away < cleared ? 0 : Math.max(records[first + 2], least * away);
    }
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, WIDTH, rows, 0, gl.RGBA, gl.FLOAT, texels);
    for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
      gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST);
    }
  }

  /**
   * @param {CrowdDescription} description
   * @param {number} count
   */
  #prepare(description, count) {
    const { gl } = this;
    this.#description = description;
    for (const [name, sources] of Object.entries(description.shaders)) {
      this.#programs[name] ??= new Program(gl, sources);
    }
    const slots = Array.from({ length: count }, (_, slot) => slot);
    const corners = slots.flatMap((slot) => [-1, -1, slot, 1, -1, slot, 1, 1, slot, -1, 1, slot]);
    const triangles = slots.flatMap((slot) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * slot + corner));
    this.#cards?.free();
    this.#cards = new Mesh(gl, {
      corner: { width: 3, values: new Float32Array(corners) },
      triangles: { width: 3, values: new Float32Array(triangles) },
    });
  }
}
