// What the server sends. docs/reference/role-play-protocol.md says what each field means.

/**
 * @typedef {Record<string, string | number | boolean | null>} Look
 * @typedef {Record<string, Record<string, string>>} Palettes
 * @typedef {"green_room" | "playing" | "frozen" | "debrief"} Phase
 * @typedef {{ role: string, name: string }} Named
 * @typedef {Named & { description: string, card?: string | null, bit_part: boolean, look: Look }} Part
 *
 * @typedef {object} Scenario
 * @property {string} title
 * @property {string} summary
 * @property {string} text
 * @property {string} [notes]
 * @property {string[]} questions
 * @property {{ url: string, kind: "picture" | "video" } | null} media
 * @property {Part[]} roles
 *
 * @typedef {object} Line
 * @property {number} id
 * @property {number} room
 * @property {"say" | "direction" | "whisper"} kind
 * @property {"green_room" | "stage"} place
 * @property {string | null} role
 * @property {string} name
 * @property {string | null} to
 * @property {string} text
 * @property {string} emotion
 * @property {string} family
 * @property {boolean} corrected
 * @property {boolean} hidden
 * @property {number} time
 * @property {boolean} [mine]
 * @property {string} [key]
 * @property {string} [by]
 * @property {boolean} [flagged]
 * @property {boolean} [approved]
 * @property {boolean} [acknowledged]
 *
 * @typedef {object} ActorState
 * @property {number} number
 * @property {"choosing" | "briefing" | "dressing" | "ready"} step
 * @property {Scenario} scenario
 * @property {string | null} fault
 * @property {{ id: number, name: string, phase: Phase, roles: (Named & { free: boolean })[] }[]} rooms
 * @property {{ id: number, name: string, phase: Phase, cast: (Named & { look: Look })[] }} room
 * @property {string | null} role
 * @property {string} name
 * @property {string} card
 * @property {Look} look
 * @property {boolean} muted
 * @property {boolean} help
 * @property {{ id: number, text: string }[]} whispers
 * @property {string} stage
 * @property {{ emotion: string, family: string }[]} emotions
 * @property {Record<string, string[]>} wardrobe
 * @property {Palettes} palettes
 *
 * @typedef {object} SeatFields
 * @property {"open" | "pupil" | "ai" | "director" | "off"} cast
 * @property {"actor" | "ai" | "director" | null} player
 * @property {number | null} participant
 * @property {number | null} number
 * @property {string | null} step
 * @property {boolean} online
 * @property {boolean} muted
 * @property {number} lines
 * @typedef {Named & SeatFields} Seat
 *
 * @typedef {{ id: number, name: string, phase: Phase, set: string, stage: string, projector: string, seats: Seat[] }} Room
 *
 * @typedef {object} Alert
 * @property {number} id
 * @property {number} class
 * @property {number | null} room
 * @property {string | null} room_name
 * @property {number | null} number
 * @property {boolean} pressing
 * @property {string | null} quote
 * @property {boolean} hidden
 * @property {string | null} role
 * @property {number | null} participant
 * @property {string} kind
 * @property {string} message
 * @property {boolean} urgent
 * @property {number | null} line
 * @property {number} at
 *
 * @typedef {object} Class
 * @property {number} id
 * @property {string} name
 * @property {string} code
 * @property {string} link
 * @property {string} qr
 * @property {boolean} locked
 * @property {boolean} hostile
 * @property {Scenario} scenario
 * @property {{ participant: number, number: number, online: boolean }[]} waiting
 * @property {Room[]} rooms
 * @property {Alert[]} alerts
 * @property {{ id: string, room: number, status: string, url: string, message: string }[]} videos
 *
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string} audience
 * @property {number} parts
 * @property {boolean} own
 * @property {string | null} fault
 *
 * @typedef {object} DirectorState
 * @property {string | null} fault
 * @property {string} address
 * @property {string | null} network
 * @property {number} retention_days
 * @property {Record<string, string>} sets
 * @property {Record<string, string>} kinds
 * @property {Palettes} palettes
 * @property {Listing[]} scenarios
 * @property {{ id: number, name: string, title: string, created: number }[]} classes
 * @property {Class | null} class
 * @property {Alert[]} other_alerts
 *
 * @typedef {{ from: number, to: number, emotion: string, family: string, intensity: number }} Span
 * @typedef {{ role: string, to: string, kind: string }} Pair
 *
 * @typedef {object} Debrief
 * @property {number} replay
 * @property {string} stage
 * @property {number} duration
 * @property {Line[]} lines
 * @property {(Named & { lines: number, words: number, share: number })[]} speakers
 * @property {(Named & { spans: Span[] })[]} timeline
 * @property {Pair[]} relationships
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
 * @property {Class} lesson
 * @property {DirectorConnection} connection
 */

export {};
