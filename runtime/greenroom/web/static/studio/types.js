// The shapes that the studio's modules share. Most of what the server sends is in messages.d.ts.

/**
 * @import { Answer, Choices, Overview } from "./messages.js"
 *
 * @typedef {object} Reading One character at one tick, as web/studio/preview.py samples it.
 * @property {string} name
 * @property {string | null} focus
 * @property {string} emotion
 * @property {number} intensity
 * @property {[number, number, number, number]} terms Base, caught, own and response.
 * @property {string} [mood]
 * @property {string} [why]
 * @property {string} [cause] Whom it is responding to, with attitudes.
 * @property {string} [second] An emotion that shows beside the first.
 * @property {string} [beneath] What a mask hides.
 * @property {{ emotion: string, from: string | null }} [caught]
 *
 * @typedef {{ time: number, playing: boolean, cast: Reading[] }} Sample
 * @typedef {import("../shared/requests.js").StudioEdit} Edit
 * @typedef {import("../shared/requests.js").StudioRequest} Request
 */

/**
 * @template {Edit["type"]} Type
 * @typedef {Extract<Edit, { type: Type }>} EditOf
 */

/**
 * An event about one character, before it is known which.
 * @template [Event=import("../shared/requests.js").StageEvent]
 * @typedef {Event extends { character: string } ? Omit<Event, "character"> : never} Unaddressed
 */

/**
 * @typedef {object} Selection What this tab is looking at.
 * @property {"relationship" | "character" | "scene" | "scenario" | "crowd"} panel
 * @property {string} character
 * @property {string} to
 * @property {"sliders" | "actions" | "map" | "contagion"} weights
 * @property {"feelings" | "personality" | "wardrobe" | "place"} aspect
 * @property {"feeling" | "happening" | "mask" | "stimulus"} trial
 * @property {[string, string]} cell The seen and felt emotion chosen in the heat map.
 */

/**
 * @typedef {object} Studio What every part of the page is drawn from.
 * @property {Overview} scene
 * @property {Choices} choices
 * @property {Selection} selection
 * @property {(change: Partial<Selection>) => void} select
 * @property {(request: Request) => Promise<Answer>} ask
 * @property {(edit: Edit | ((latest: Overview) => Edit | null), gesture?: string) => Promise<Answer>} edit
 *   One that depends on what the scene holds is a function, because earlier edits may change that before it is sent.
 * @property {(file: Blob & { name: string }, about: Record<string, string>) => Promise<void>} upload
 * @property {string | null} uploading The name of the file on its way.
 */

export {};
