// The shapes that the classroom's modules share. The state and the lines that the server sends are in messages.d.ts.

/**
 * @import * as messages from "./messages.js"
 * @typedef {messages.Part["look"]} Look
 * @typedef {messages.PupilState["palettes"]} Palettes
 * @typedef {messages.Room["phase"]} Phase
 * @typedef {{ role: string, name: string }} Named
 *
 * @typedef {{ room: messages.OwnRoom, name: string, card: string, look: Look }} WithRole
 * @typedef {messages.PupilState & WithRole} ActorState The screens that read those fields are shown only with a role.
 * @typedef {Omit<messages.DirectorState, "scenarios"> & { scenarios: Listing[] }} DirectorState
 *
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string} audience
 * @property {number} parts
 * @property {boolean} own
 * @property {boolean} shared
 * @property {string | null} by The teacher who shared it, if it is another's.
 * @property {string | null} fault
 *
 * @typedef {{ from: number, to: number, emotion: string, family: string, intensity: number }} Span
 * @typedef {{ role: string, to: string, kind: string }} Pair
 *
 * @typedef {{ role: string, action: string, target: string, time: number, now?: boolean }} Deed
 * @typedef {{ emotion: string, family: string }} Shown
 *
 * @typedef {object} Differences
 * @property {string | null} everyone
 * @property {Pair[]} pairs
 * @property {{ line: number, was: string, now: string }[]} lines
 * @property {{ role: string, was: string, now: string, seconds: number, time: number }[]} feelings
 * @property {Deed[]} deeds
 *
 * @typedef {object} Side
 * @property {string} role
 * @property {(Shown & { seconds: number })[]} feelings
 * @property {{ line: number, aim: "to" | "probably_to" | "about", felt: (Shown & { still: boolean }) | null }[]} aimed
 * @property {Deed[]} deeds
 *
 * @typedef {object} RoomSummary
 * @property {string} name
 * @property {number} duration
 * @property {number} lines
 * @property {(Named & { share: number, ai: boolean, emotion: string, families: string[] })[]} roles
 * @property {{ role: string, text: string, time: number } | null} moment
 *
 * @typedef {object} Debrief
 * @property {number} replay
 * @property {string} stage
 * @property {number} duration
 * @property {messages.Line[]} lines
 * @property {(Named & { lines: number, words: number, share: number })[]} speakers
 * @property {(Named & { spans: Span[] })[]} timeline
 * @property {Pair[]} relationships
 * @property {Side | null} side
 * @property {Differences | null} differences
 */

/**
 * @import { DirectorRequests, PupilRequests } from "../shared/requests.js"
 * @import { Connection } from "./connection.js"
 * @typedef {Connection<ActorState, PupilRequests>} ActorConnection
 * @typedef {Connection<DirectorState, DirectorRequests>} DirectorConnection
 *
 * @typedef {object} Actor What the actor's screens are drawn from.
 * @property {ActorState} state
 * @property {ActorConnection} connection
 *
 * @typedef {object} Director What the director's screens are drawn from.
 * @property {DirectorState} state
 * @property {messages.Class} lesson
 * @property {DirectorConnection} connection
 */

export {};
