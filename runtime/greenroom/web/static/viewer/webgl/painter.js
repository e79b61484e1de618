// Draws a frame with the window's own shaders.

import { add, mix, rotate, viewProjection } from "../maths.js";
import { loadFigure } from "./avatar.js";
import { CrowdPainter } from "./crowd_painter.js";
import { loadModel, loadPicture, loadPrograms, square } from "./gl.js";
import { figureUniforms, jointPositions } from "./skeleton.js";
import { SpringTexture, springTable } from "./springs.js";

/**
 * @import { Assets } from "../stream/assets.js"
 * @import { Crowd } from "../stream/crowd.js"
 * @import { Mesh } from "./gl.js"
 * @import { Body } from "./skeleton.js"
 * @import { Frame, Presence } from "../types.js"
 */

const TOES = [6, 7]; // among the rig's landmarks

export class Painter {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Assets} assets
   * @param {boolean} transparent With no set or picture behind the cast.
   * @param {Crowd} crowd
   */
  constructor(gl, assets, transparent, crowd) {
    this.crowd = new CrowdPainter(gl, crowd);
    this.springs = new SpringTexture(gl);
    this.gl = gl;
    this.assets = assets;
    this.transparent = transparent;
    this.floorSquare = square(gl, [-1, -1, -1, 1, 1, 1, 1, -1]);
    this.screenSquare = square(gl, [0, 0, 1, 0, 1, 1, 0, 1]);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    gl.blendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /**
   * @param {Frame} frame
   * @param {number} aspect
   * @returns {Presence[]} Those whose meshes are here.
   */
  paint(frame, aspect) {
    const { gl } = this;
    const { programs, set, picture, furniture, figures, props } = this.#gather(frame);
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    if (!programs) return [];
    const view = { view_projection: viewProjection(frame.camera, aspect).flat(), camera_position: frame.camera.eye };
    const light = frame.description.scene?.light ?? {};
    for (const program of Object.values(programs)) program.use(view, light);

    // Nearest first, so that less is painted twice.
    for (const { model, disc } of furniture) {
      programs.furniture.use({ offset: [disc[0], 0, disc[1]] });
      model.meshes.furniture.draw();
    }
    for (const { model, uniforms, face, springs } of figures) {
      this.springs.use(springs);
      model.avatar?.draw(false, face, view, light, uniforms);
      for (const [material, mesh] of Object.entries(model.meshes)) {
        programs[material].use(uniforms);
        mesh.draw();
      }
    }
    for (const { prop } of figures) {
      if (!prop || !props) continue;
      programs.prop.use({ placing: [...prop.position, prop.size, ...prop.rotation] });
      props.meshes[prop.name].draw();
    }
    if (set?.meshes.set) {
      programs.set.use();
      drawShown(set.meshes.set, /** @type {{ ends: number[] }} */ (set.facts).ends, frame.camera.hidden);
    }
    gl.depthMask(false);
    if (set) {
      programs.sky.use();
      set.meshes.sky.draw();
    }
    if (picture) {
      programs.backdrop.use();
      this.#cover(picture.texture, picture.aspect / aspect);
    }
    gl.enable(gl.BLEND);
    this.crowd.paint(frame.camera, !this.transparent, view, light);
    for (const { disc } of furniture) {
      programs.shade.use({ disc });
      this.floorSquare.draw();
    }
    for (const { uniforms } of figures) {
      programs.contact.use(uniforms);
      this.floorSquare.draw();
    }
    for (const { model, uniforms, face, springs } of figures) {
      if (!model.avatar) continue;
      this.springs.use(springs);
      model.avatar.draw(true, face, view, light, uniforms);
    }
    return figures.map(({ presence }) => presence);
  }

  /** @param {Frame} frame */
  #gather({ description, poses }) {
    const { gl, assets } = this;
    const { rig, scene, cast, bodies } = description;
    /** @param {ArrayBuffer} content */
    const asModel = (content) => loadModel(gl, content);
    const programs = assets.get("shaders", scene?.shaders ?? null, (content) => loadPrograms(gl, content))?.programs;
    const behind = this.transparent ? undefined : scene;
    const set = behind?.set === undefined ? undefined : assets.get("set", behind.set, asModel);
    const picture =
      behind?.picture === undefined ? undefined : assets.get("picture", behind.picture, (it) => loadPicture(gl, it));
    const furniture = Object.entries(description.furniture ?? {}).flatMap(([name, { asset, disc }]) => {
      const model = assets.get(name, asset, asModel);
      return model ? [{ model, disc }] : [];
    });
    const props = scene?.props === undefined ? undefined : assets.get("props", scene.props, asModel);
    const figures = cast.flatMap((member, row) => {
      const model = assets.get(`body of ${member.name}`, bodies?.[row] ?? null, (it) => loadFigure(gl, it));
      if (!model) return [];
      const [body, pose] = [/** @type {Body} */ (model.facts), poses[row]];
      const positions = jointPositions(rig, body, pose);
      const head = add(positions[rig.head], rotate(pose.rotations[rig.head], body.headCentre));
      const toes = mix(positions[rig.landmarks[TOES[0]]], positions[rig.landmarks[TOES[1]]], 0.5);
      const presence = { member, head, radius: body.headRadius, feet: [pose.hips[0], 0, toes[2]] };
      const springs = springTable(body.springs, pose, positions);
      const uniforms = figureUniforms(rig, body, pose, positions);
      return [{ model, presence, springs, uniforms, face: pose.face, prop: pose.prop }];
    });
    return { programs, set, picture, furniture, figures, props };
  }

  /**
   * Fills the canvas with a picture, and crops what is left over.
   * @param {WebGLTexture} texture
   * @param {number} wider The picture's aspect ratio over the canvas's.
   */
  #cover(texture, wider) {
    const { gl } = this;
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const [across, down] = [Math.ceil(width * Math.max(wider, 1)), Math.ceil(height / Math.min(wider, 1))];
    gl.viewport((width - across) / 2, (height - down) / 2, across, down);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    this.screenSquare.draw();
    gl.viewport(0, 0, width, height);
  }
}

/**
 * Draws each run of pieces that are not hidden.
 * @param {Mesh} mesh
 * @param {number[]} ends
 * @param {Uint8Array} hidden A bit for each piece.
 */
function drawShown(mesh, ends, hidden) {
  let start = 0;
  for (const [piece, end] of ends.entries()) {
    if (!((hidden[piece >> 3] >> (piece & 7)) & 1)) continue;
    mesh.draw(start, ends[piece - 1] ?? 0);
    start = end;
  }
  mesh.draw(start);
}
