// The shapes that the viewer's modules share. Those that the stage sends as JSON are in messages.d.ts.

/**
 * @import { Description, Member } from "./messages.js"
 * @typedef {number[]} Vector Metres, with Y up; or a quaternion, xyzw.
 * @typedef {"full" | "light"} Detail
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Box Pixels from the viewer's top left.
 * @typedef {{ width: number, height: number }} Size
 * @typedef {string | null} Digest It names an asset, and is null while the stage is making it.
 */

/**
 * @typedef {{ name: string, position: Vector, size: number, rotation: Vector }} Prop Something that is held.
 * @typedef {{ hips: Vector, rotations: Vector[], springs: Vector[], face: number[], prop?: Prop }} Pose In world space.
 * @typedef {{ eye: Vector, target: Vector, fov: number, take: number, hidden: Uint8Array }} Camera
 * @typedef {{ time: number, description: Description, poses: Pose[], camera: Camera }} Frame
 * @typedef {{ member: Member, head: Vector, radius: number, feet: Vector }} Presence Someone who was drawn, in metres.
 */

/**
 * Someone on the screen, in pixels.
 * @typedef {object} Sighting
 * @property {Member} member
 * @property {Box} face
 * @property {Vector} crown The top of the head, without its sway.
 * @property {Vector} feet
 */

/**
 * One way of showing the stage.
 * @typedef {object} View
 * @property {Detail | null} detail The meshes that it needs.
 * @property {HTMLElement} element
 * @property {(frame: Frame, size: Size) => boolean} show Whether everything was there to be shown.
 * @property {() => void} close
 */

export {};
