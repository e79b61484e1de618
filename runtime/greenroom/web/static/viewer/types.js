// The shapes that the viewer's modules share. description.py and poses.py make those that come from the stage.

/**
 * @typedef {number[]} Vector Metres, with Y up; or a quaternion, xyzw.
 * @typedef {"full" | "light"} Detail
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Box Pixels from the viewer's top left.
 * @typedef {{ width: number, height: number }} Size
 * @typedef {{ format: number, parents: number[], head: number, landmarks: number[], faceChannels: string[] }} Rig
 * @typedef {{ skin: string, eyes: string, top: string, brows: string, hair: string, cut: string, glasses: boolean }} Portrait
 * @typedef {{ name: string, label: string, bright: string, deep: string, portrait: Portrait }} Member
 * @typedef {{ name: string, text: string, began: number, ends: number }} Line
 * @typedef {{ label: string, word: string, colour: string | null, notes: string[] }} Reason
 * @typedef {string | null} Digest It names an asset, and is null while the stage is making it.
 */

/**
 * What lasts about a crowd, and its latest report. Strings are arrays in base 64, over the people who are drawn.
 * @typedef {{ count: number, area: Vector, centre: Vector, horizon: Vector | null, dyes: string, sizes: string,
 *   uniformed: string, shades: number[][], kinds: { name: string, colour: string, smile: number }[],
 *   shaders: Record<string, string[]> }} CrowdDescription
 * @typedef {{ time: number, places: string, shades: string, counts: number[][], history: number[][][],
 *   seconds: number }} CrowdNow
 */

/**
 * What seldom changes. The last three are sent only to a page that draws meshes.
 * @typedef {object} Description
 * @property {Rig} rig
 * @property {string} title
 * @property {boolean} paused
 * @property {Member[]} cast
 * @property {{ word: string, colour: string | null }[]} moods In the order of the cast.
 * @property {Line[]} lines
 * @property {Reason[]} [reasons] Never sent to a role-play class.
 * @property {CrowdDescription | null} crowd
 * @property {CrowdNow | null} crowdNow
 * @property {{ shaders: Digest, light: Record<string, Vector>, set?: Digest, picture?: Digest }} [scene]
 * @property {Digest[]} [bodies] In the order of the cast.
 * @property {Record<string, { asset: Digest, disc: Vector }>} [furniture] A disc is x, z and a shadow's radius.
 */

/**
 * @typedef {{ hips: Vector, rotations: Vector[], face: number[] }} Pose Rotations are in world space.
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
