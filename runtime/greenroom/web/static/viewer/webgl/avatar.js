// An imported avatar, drawn from the numbers of bodies/avatar_model.py as view/scene/avatar_meshes.py draws it in the window.
import { loadModel, Program } from "./gl.js";

/** @import { Mesh, Uniforms } from "./gl.js" */

/**
 * @typedef {"solid" | "outline" | "sheer"} Pass
 *
 * @typedef {object} Piece
 * @property {number[]} material
 * @property {[number, number[]][]} changes An expression's number, and what it adds to the material.
 * @property {number[]} pictures One for each sampler that its shaders may read, or -1.
 * @property {Partial<Record<Pass, number>>} passes The number of the shaders for each.
 * @property {boolean} doubleSided
 *
 * @typedef {{ signals: number[][][], binary: number[], blends: number[][], blocks: number[][] }} FaceRig
 * @typedef {{ data: string, wrap: number[], smooth: boolean }} Picture
 *
 * @typedef {object} Facts
 * @property {string[][]} shaders
 * @property {string[]} samplers
 * @property {Piece[]} pieces
 * @property {Picture[]} pictures
 * @property {{ data: string, width: number, height: number }} morphs
 * @property {FaceRig} face
 */

/**
 * A figure's model. An avatar draws its own meshes.
 * @param {WebGL2RenderingContext} gl
 * @param {ArrayBuffer} content
 */
export async function loadFigure(gl, content) {
  const model = loadModel(gl, content);
  const facts = /** @type {{ avatar?: Facts }} */ (model.facts).avatar;
  if (!facts) return { ...model, avatar: undefined };
  const bitmaps = await Promise.all(
    facts.pictures.map(({ data }) =>
      createImageBitmap(new Blob([bytesOf(data)]), { premultiplyAlpha: "none", colorSpaceConversion: "none" }),
    ),
  );
  const avatar = new Avatar(gl, facts, Object.values(model.meshes), bitmaps);
  const free = () => {
    model.free();
    avatar.free();
  };
  return { facts: model.facts, meshes: /** @type {typeof model.meshes} */ ({}), avatar, free };
}

class Avatar {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Facts} facts
   * @param {Mesh[]} meshes
   * @param {ImageBitmap[]} bitmaps
   */
  constructor(gl, { shaders, samplers, pieces, pictures, morphs, face }, meshes, bitmaps) {
    this.gl = gl;
    this.pieces = pieces;
    this.face = face;
    this.meshes = meshes;
    this.programs = shaders.map((sources) => new Program(gl, sources));
    for (const program of this.programs) {
      program.use();
      for (const [unit, name] of ["morph_table", ...samplers].entries()) {
        gl.uniform1i(gl.getUniformLocation(program.handle, name), unit);
      }
    }
    this.textures = bitmaps.map((bitmap, number) => pictureTexture(gl, bitmap, pictures[number]));
    this.morphTable = morphTexture(gl, morphs);
  }

  /**
   * @param {boolean} sheer Whether to draw what is seen through, which comes after all that is solid.
   * @param {ArrayLike<number>} face
   * @param {Uniforms[]} uniforms
   */
  draw(sheer, face, ...uniforms) {
    if (sheer && !this.pieces.some(({ passes }) => "sheer" in passes)) return;
    const { gl } = this;
    const weights = expressionWeights(this.face, face);
    const expressions = new Float32Array(4 * Math.ceil((weights.length + 1) / 4));
    expressions.set(weights);
    /** @type {Pass[]} */
    const passes = sheer ? ["sheer"] : ["solid", "outline"];
    const ready = new Set();
    for (const [number, piece] of this.pieces.entries()) {
      for (const pass of passes) {
        const program = this.programs[piece.passes[pass] ?? -1];
        if (!program) continue;
        if (!ready.has(program)) program.use(...uniforms, { expressions });
        ready.add(program);
        program.use({ material: materialAt(piece, weights) });
        this.#bindTextures(piece);
        if (pass === "outline") gl.cullFace(gl.FRONT);
        else if (piece.doubleSided) gl.disable(gl.CULL_FACE);
        this.meshes[number].draw();
        if (pass === "outline") gl.cullFace(gl.BACK);
        else gl.enable(gl.CULL_FACE);
      }
    }
  }

  /**
   * Unit 0 has the morph table, and is left active for whatever is drawn next.
   * @param {Piece} piece
   */
  #bindTextures({ pictures }) {
    const { gl } = this;
    for (let unit = pictures.length; unit >= 0; unit--) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, this.textures[pictures[unit - 1]] ?? this.morphTable);
    }
  }

  free() {
    for (const { handle } of this.programs) this.gl.deleteProgram(handle);
    for (const texture of [...this.textures, this.morphTable]) this.gl.deleteTexture(texture);
  }
}

/**
 * As `Piece.material_at`.
 * @param {Piece} piece
 * @param {number[]} weights
 */
function materialAt({ material, changes }, weights) {
  return material.map((base, at) =>
    changes.reduce((sum, [expression, change]) => sum + weights[expression] * change[at], base),
  );
}

/**
 * As `FaceRig.weights`.
 * @param {FaceRig} rig
 * @param {ArrayLike<number>} face
 */
export function expressionWeights({ signals, binary, blends, blocks }, face) {
  const halves = [1, -1].flatMap((sign) => Array.from(face, (value) => Math.max(sign * value, 0)));
  const shown = signals.map((rows, number) => {
    const wanted = Math.max(Math.min(...rows.map((row) => dot(row, halves)), 1), 0);
    return binary[number] ? Number(wanted > 0.5) : wanted;
  });
  const present = shown.map((weight) => Number(weight > 0.01));
  return shown.map((weight, number) => {
    const overridden = Math.min(dot(blends[number], shown) + dot(blocks[number], present), 1);
    return weight * (binary[number] ? Number(overridden < 0.01) : 1 - overridden);
  });
}

/** @type {(a: number[], b: number[]) => number} */
const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

/** @param {string} base64 */
function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @type {(gl: WebGL2RenderingContext, bitmap: ImageBitmap, picture: Picture) => WebGLTexture} */
function pictureTexture(gl, bitmap, { wrap, smooth }) {
  const texture = /** @type {WebGLTexture} */ (gl.createTexture());
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  bitmap.close();
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, smooth ? gl.LINEAR : gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, wrap[0]);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, wrap[1]);
  return texture;
}

/** @type {(gl: WebGL2RenderingContext, morphs: Facts["morphs"]) => WebGLTexture} */
function morphTexture(gl, { data, width, height }) {
  const texture = /** @type {WebGLTexture} */ (gl.createTexture());
  gl.bindTexture(gl.TEXTURE_2D, texture);
  const halves = new Uint16Array(bytesOf(data).buffer);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA16F, width, height, 0, gl.RGBA, gl.HALF_FLOAT, halves);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  return texture;
}
