// Shaders, meshes and pictures as WebGL objects.
import { unpack } from "../stream/unpack.js";
import { SpringTexture } from "./springs.js";

/** @import { Arrays } from "../stream/unpack.js" */
/** @typedef {Record<string, number[] | Float32Array>} Uniforms */

// Each has the same location in every program, so any mesh suits any of them.
const ATTRIBUTES = ["position", "normal", "colour", "finish", "weave", "joints", "weights", "corner", "uv", "morphs"];
ATTRIBUTES.push("spring_joints", "spring_weights");
const SOFTWARE = /swiftshader|llvmpipe|softpipe|software|basic render/i;

/** @type {"software" | "hardware" | undefined} */
let renderer;

/** What would do the drawing here: undefined if nothing can. Finding out takes a context, so it is done once. */
export function findRenderer() {
  renderer ??= probe();
  return renderer;
}

function probe() {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return undefined;
  const name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  gl.getExtension("WEBGL_lose_context")?.loseContext();
  return SOFTWARE.test(name) ? "software" : "hardware";
}

export class Program {
  /** @type {Map<string, (value: number[] | Float32Array) => void>} */
  #setters = new Map();

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string[]} sources The vertex shader and the fragment shader.
   */
  constructor(gl, sources) {
    this.gl = gl;
    this.handle = /** @type {WebGLProgram} */ (gl.createProgram());
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((kind, index) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, sources[index]);
      gl.compileShader(shader);
      gl.attachShader(this.handle, shader);
      return shader;
    });
    for (const [location, name] of ATTRIBUTES.entries()) gl.bindAttribLocation(this.handle, location, name);
    gl.linkProgram(this.handle);
    if (!gl.getProgramParameter(this.handle, gl.LINK_STATUS)) {
      throw new Error(
        [gl.getProgramInfoLog(this.handle), ...shaders.map((each) => gl.getShaderInfoLog(each))].join("\n"),
      );
    }
    for (const shader of shaders) gl.deleteShader(shader);
    SpringTexture.connect(gl, this.handle);
    for (let index = 0; index < gl.getProgramParameter(this.handle, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(this.handle, index));
      const location = gl.getUniformLocation(this.handle, name);
      this.#setters.set(name.replace("[0]", ""), (value) => {
        if (type === gl.FLOAT_MAT4) gl.uniformMatrix4fv(location, true, value);
        else if (type === gl.FLOAT_VEC4) gl.uniform4fv(location, value);
        else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, value);
        else gl.uniform3fv(location, value);
      });
    }
  }

  /** @param {...Uniforms} groups Values that the program does not read are passed over. */
  use(...groups) {
    this.gl.useProgram(this.handle);
    for (const group of groups) for (const name in group) this.#setters.get(name)?.(group[name]);
  }
}

export class Mesh {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Arrays} arrays
   */
  constructor(gl, arrays) {
    this.gl = gl;
    this.triangles = arrays.triangles.values.length / 3;
    this.handle = gl.createVertexArray();
    gl.bindVertexArray(this.handle);
    this.buffers = Object.entries(arrays).map(([name, { width, values }]) => {
      const buffer = gl.createBuffer();
      const target = name === "triangles" ? gl.ELEMENT_ARRAY_BUFFER : gl.ARRAY_BUFFER;
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, name === "triangles" ? new Uint32Array(values) : values, gl.STATIC_DRAW);
      if (name !== "triangles") {
        gl.enableVertexAttribArray(ATTRIBUTES.indexOf(name));
        gl.vertexAttribPointer(ATTRIBUTES.indexOf(name), width, gl.FLOAT, false, 0, 0);
      }
      return buffer;
    });
  }

  draw(start = 0, end = this.triangles) {
    this.gl.bindVertexArray(this.handle);
    this.gl.drawElements(this.gl.TRIANGLES, 3 * (end - start), this.gl.UNSIGNED_INT, 12 * start);
  }

  free() {
    this.gl.deleteVertexArray(this.handle);
    for (const buffer of this.buffers) this.gl.deleteBuffer(buffer);
  }
}

/** @type {(gl: WebGL2RenderingContext, corners: number[]) => Mesh} */
export const square = (gl, corners) =>
  new Mesh(gl, {
    corner: { width: 2, values: new Float32Array(corners) },
    triangles: { width: 3, values: new Float32Array([0, 1, 2, 0, 2, 3]) },
  });

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ArrayBuffer} content
 */
export function loadPrograms(gl, content) {
  const sources = /** @type {Record<string, string[]>} */ (unpack(content).facts);
  const programs = Object.fromEntries(Object.entries(sources).map(([name, pair]) => [name, new Program(gl, pair)]));
  const free = () => {
    for (const program of Object.values(programs)) gl.deleteProgram(program.handle);
  };
  return { programs, free };
}

/**
 * Each mesh has the name of the program that draws it.
 * @param {WebGL2RenderingContext} gl
 * @param {ArrayBuffer} content
 */
export function loadModel(gl, content) {
  const { facts, meshes: packed } = unpack(content);
  const meshes = Object.fromEntries(Object.entries(packed).map(([name, arrays]) => [name, new Mesh(gl, arrays)]));
  const free = () => {
    for (const mesh of Object.values(meshes)) mesh.free();
  };
  return { facts, meshes, free };
}

/**
 * @param {WebGL2RenderingContext} gl
 * @param {ArrayBuffer} content
 */
export async function loadPicture(gl, content) {
  const bitmap = await createImageBitmap(new Blob([content]), { imageOrientation: "flipY" });
  const [texture, aspect] = [/** @type {WebGLTexture} */ (gl.createTexture()), bitmap.width / bitmap.height];
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  bitmap.close();
  gl.generateMipmap(gl.TEXTURE_2D);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
  return { texture, aspect, free: () => gl.deleteTexture(texture) };
}
