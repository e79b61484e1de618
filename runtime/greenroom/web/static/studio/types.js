// The shapes of what the server sends. web/studio/overview.py, choices.py and preview.py make them.

/**
 * @typedef {object} Cell One weight.
 * @property {string} sees
 * @property {string} feels
 * @property {number} weight
 * @property {"own" | "kind" | "head"} source
 * @property {number | null} usual The kind's weight.
 *
 * @typedef {object} Relationship
 * @property {string | null} kind
 * @property {Cell[]} cells
 * @property {"respond" | "contagion"} model
 * @property {number | null} intimacy
 * @property {number | null} power
 * @property {[number, number]} closeness The kind's intimacy and power.
 *
 * @typedef {{ label: string, family: string, head: string }} Emotion
 * @typedef {{ message: string, pairs: [string, string][], characters: string[] }} Concern
 *
 * @typedef {object} Member
 * @property {string} name
 * @property {string | null} character
 * @property {string | null} actor
 * @property {Record<string, string | number | boolean | null>} look
 * @property {string[]} restyled The keys of the look that the scene sets.
 * @property {{ emotion: string, strength: number, own: boolean }[]} base
 * @property {[number, number]} position
 * @property {number} facing
 * @property {boolean} placed
 * @property {boolean} seated
 * @property {string | null} mood At rest, if they have a personality.
 * @property {number} extroversion What it is unless the scene says.
 * @property {{ personality: boolean, goals: string[], attitudes: string[] }} inborn What only their character file gives.
 *
 * @typedef {object} File
 * @property {string} name
 * @property {string} path
 * @property {boolean} builtIn
 * @property {boolean} dirty
 * @property {string | null} conflict
 * @property {boolean} gone Whether the conflict is that the file no longer exists.
 * @property {string | null} copyNote Where the last copy went.
 * @property {boolean} restored Whether the scene is just what the last run of the command left unsaved.
 * @property {string | null} recoveryFault Why unsaved edits were not brought back, or cannot be kept.
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 *
 * @typedef {object} Settings
 * @property {string} title
 * @property {string} set
 * @property {string} camera
 * @property {string} seed As text, because it may be too large for a number.
 * @property {string | null} default_relationship
 * @property {boolean} glances
 * @property {boolean} table
 * @property {boolean} take_turns
 * @property {boolean} detection
 * @property {string} topic
 * @property {string[]} topic_words
 *
 * @typedef {object} CrowdSpace
 * @property {{ count: number, area: number[], centre: number[] }} start The table of a new crowd.
 * @property {[least: number, most: number][] | null} walls Along x and z, in an indoor set.
 *
 * @typedef {object} Overview
 * @property {File} file
 * @property {Settings} settings
 * @property {Record<string, any>} values What the forms show, in the shape of the file.
 * @property {[kind: string, name: string][]} files Those that an edit may name.
 * @property {boolean} rehearsing Whether the AI actor plays every card in the preview.
 * @property {string | null} script
 * @property {string | null} backdrop
 * @property {CrowdSpace} crowdSpace
 * @property {Emotion[]} emotions
 * @property {{ name: string, description: string }[]} kinds
 * @property {Member[]} cast
 * @property {[Relationship, ...Relationship[]]} relationships The first is the default.
 * @property {{ character: string, to: string, relationship: number }[]} pairs
 * @property {Concern[]} concerns
 *
 * @typedef {object} Choices
 * @property {string} run It differs each time that the command is started.
 * @property {number} chartSeconds
 * @property {Record<string, string>} sets Descriptions by name.
 * @property {Record<string, string>} roles Descriptions by name.
 * @property {string[]} characters
 * @property {string[]} happenings The events whose names alone mean something.
 * @property {Record<string, string[]>} endings Of the files that can be uploaded.
 * @property {Record<string, string[]>} wardrobe
 * @property {Record<string, Record<string, string>>} palettes
 *
 * @typedef {object} Reading One character at one tick.
 * @property {string} name
 * @property {string | null} focus
 * @property {string} emotion
 * @property {number} intensity
 * @property {[number, number, number, number]} terms Base, caught, own and response.
 * @property {string} [mood]
 * @property {string} [why]
 * @property {string} [beneath] What a mask hides.
 * @property {{ emotion: string, from: string | null }} [caught]
 *
 * @typedef {{ time: number, playing: boolean, cast: Reading[] }} Sample
 * @typedef {{ refusal: string | null, script: boolean }} Answer `script` is whether the script was the reason.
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
 * @property {"sliders" | "map" | "contagion"} weights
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
