// Requests that the server has not yet answered. They outlive a reload, and a line's key stops it being stored twice.

import { redraw } from "./screen.js";
import { recall, remember } from "./storage.js";

/**
 * @import { Connection, Refusal } from "./connection.js"
 * @typedef {{ key?: string, text?: string, room?: number, typed_in?: { room: number, role: string | null } } & Record<string, unknown>} Fields
 * @typedef {{ verb: string, fields: Fields, refused?: string }} Unsent
 */

const RETRY_MS = 1500;

// Not `randomUUID`, which a page on a plain local address does not have.
function newKey() {
  return [...crypto.getRandomValues(new Uint32Array(4))].map((number) => number.toString(36)).join("");
}

/** @template Requests */
export class Outbox {
  /** @type {Unsent[]} */
  unsent;
  #flushing = false;

  /**
   * @param {string} name Under which the browser stores them.
   * @param {Connection<unknown, any>} connection
   */
  constructor(name, connection) {
    this.name = name;
    this.connection = connection;
    this.unsent = recall("localStorage", this.name) ?? [];
  }

  /**
   * @template {keyof Requests & string} Verb
   * @param {Verb} verb
   * @param {Requests[Verb]} fields
   */
  send(verb, fields) {
    this.#add({ verb, fields: /** @type {Fields} */ (fields) });
  }

  /**
   * @template {keyof Requests & string} Verb
   * @param {Verb} verb
   * @param {Omit<Requests[Verb], "key">} fields
   */
  sendLine(verb, fields) {
    this.#add({ verb, fields: { ...fields, key: newKey() } });
  }

  /** @param {keyof Requests} verb */
  waiting(verb) {
    return this.unsent.filter((each) => each.verb === verb && !each.refused).map(({ fields }) => fields);
  }

  /** @param {Unsent} line */
  retry(line) {
    line.refused = undefined;
    this.#keep(this.unsent);
    this.flush();
  }

  /** @param {Unsent} line */
  discard(line) {
    this.#keep(this.unsent.filter((each) => each !== line));
  }

  forget() {
    this.#keep([]);
  }

  /** One at a time, so that they stay in order. */
  async flush() {
    const line = this.unsent.find(({ refused }) => !refused);
    if (this.#flushing || !line || !this.connection.online) return;
    this.#flushing = true;
    try {
      await this.connection.request(line.verb, line.fields);
      this.discard(line);
    } catch (error) {
      const { retry, message } = /** @type {Refusal} */ (error);
      if (retry) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      else line.refused = message;
      this.#keep(this.unsent);
    }
    this.#flushing = false;
    this.flush();
  }

  /** @param {Unsent} request */
  #add(request) {
    this.#keep([...this.unsent, request]);
    this.flush();
  }

  /** @param {Unsent[]} unsent */
  #keep(unsent) {
    this.unsent = unsent;
    remember("localStorage", this.name, unsent.length ? unsent : null);
    redraw();
  }
}
