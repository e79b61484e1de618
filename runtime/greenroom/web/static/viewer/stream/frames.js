// Reads the binary frames that poses.py writes, and finds the moments between them.
import { mix, mixRotations } from "../maths.js";

/**
 * @import { Description } from "../messages.js"
 * @import { Frame, Pose, Prop, Vector } from "../types.js"
 */

const STEPS = 4094;
const ROTATION_BYTES = 5;

/**
 * @param {ArrayBuffer} message
 * @param {Description} description
 * @returns {Frame}
 */
export function decodeFrame(message, description) {
  const data = new DataView(message);
  let next = 8;
  /** @param {number} bytes */
  const take = (bytes) => {
    next += bytes;
    return next - bytes;
  };
  const number = () => data.getFloat32(take(4), true);
  const point = () => [number(), number(), number()];
  const channelsSent = data.getUint8(take(1));
  const figures = description.cast.map(() => ({
    hips: point(),
    rotations: description.rig.parents.map(() => rotationAt(data, take(ROTATION_BYTES))),
    face: description.rig.faceChannels.map((_, channel) => (channel < channelsSent ? data.getInt8(take(1)) / 127 : 0)),
  }));
  const counts = figures.map(() => data.getUint8(take(1)));
  /** @type {Pose[]} */
  const poses = figures.map((figure, row) => ({
    ...figure,
    springs: Array.from({ length: counts[row] }, () => rotationAt(data, take(ROTATION_BYTES))),
  }));
  for (let left = data.getUint8(take(1)); left > 0; left--) {
    const [holder, name] = [poses[data.getUint8(take(1))], description.rig.props[data.getUint8(take(1))]];
    holder.prop = { name, position: point(), size: number(), rotation: rotationAt(data, take(ROTATION_BYTES)) };
  }
  const camera = { eye: point(), target: point(), fov: number(), take: data.getUint8(take(1)) };
  const hidden = new Uint8Array(message, next);
  return { time: data.getFloat64(0, true), description, poses, camera: { ...camera, hidden } };
}

/** @type {(data: DataView, offset: number) => Vector} */
function rotationAt(data, offset) {
  const [low, high] = [data.getUint32(offset, true), data.getUint8(offset + 4)];
  const steps = [low & 0xfff, (low >>> 12) & 0xfff, (low >>> 24) | ((high & 0xf) << 8)];
  const rotation = steps.map((step) => (step / STEPS - 0.5) * Math.SQRT2);
  rotation.splice(high >> 4, 0, Math.sqrt(Math.max(1 - Math.hypot(...rotation) ** 2, 0)));
  return rotation;
}

/**
 * The cast and the shot are those of the earlier frame, so an entrance or a cut is never smeared.
 * @param {Frame} earlier
 * @param {Frame} later
 * @param {number} time
 * @returns {Frame}
 */
export function between(earlier, later, time) {
  const share = (time - earlier.time) / (later.time - earlier.time);
  const rows = new Map(later.description.cast.map(({ name }, row) => [name, row]));
  const isNewTake = later.camera.take !== earlier.camera.take;
  const poses = earlier.description.cast.map(({ name }, row) => {
    const next = rows.get(name);
    const isCut = next === undefined || (isNewTake && hasJumped(earlier.poses[row], later.poses[next]));
    return isCut ? earlier.poses[row] : mixPoses(earlier.poses[row], later.poses[next], share);
  });
  const [from, to] = [earlier.camera, isNewTake ? earlier.camera : later.camera];
  const camera = { ...from, eye: mix(from.eye, to.eye, share), target: mix(from.target, to.target, share) };
  const furniture = Object.entries(earlier.description.furniture ?? {}).map(([name, piece]) => {
    const disc = mix(piece.disc, later.description.furniture?.[name]?.disc ?? piece.disc, share);
    return [name, { ...piece, disc }];
  });
  return { time, description: { ...earlier.description, furniture: Object.fromEntries(furniture) }, poses, camera };
}

const LONGEST_STEP = 0.25; // metres from one frame to the next

/** @type {(a: Pose, b: Pose) => boolean} */
const hasJumped = (a, b) => Math.hypot(...a.hips.map((value, axis) => value - b.hips[axis])) > LONGEST_STEP;

/** @type {(a: Pose, b: Pose, share: number) => Pose} */
const mixPoses = (a, b, share) => ({
  hips: mix(a.hips, b.hips, share),
  rotations: a.rotations.map((rotation, joint) => mixRotations(rotation, b.rotations[joint], share)),
  springs: a.springs.map((turn, joint) => mixRotations(turn, b.springs[joint] ?? turn, share)),
  face: mix(a.face, b.face, share),
  prop: a.prop && a.prop.name === b.prop?.name ? mixProps(a.prop, b.prop, share) : a.prop,
});

/** @type {(a: Prop, b: Prop, share: number) => Prop} */
const mixProps = (a, b, share) => ({
  name: a.name,
  position: mix(a.position, b.position, share),
  size: a.size + (b.size - a.size) * share,
  rotation: mixRotations(a.rotation, b.rotation, share),
});
