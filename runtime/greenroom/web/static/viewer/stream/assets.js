// Downloads what the stage names, and frees it when it is no longer drawn.

/** @import { Digest } from "../types.js" */
/** @typedef {{ free: () => void }} Resource */

const RETRY_MS = 1500;

export class Assets {
  /** @type {Map<string, Resource | undefined>} By digest; undefined on its way. */
  #loaded = new Map();
  /** @type {Map<string, string>} What each role last had. */
  #roles = new Map();
  /** @type {Set<string>} The roles and digests that this frame has asked for. */
  #asked = new Set();
  #complete = true;

  /**
   * @param {URL} base
   * @param {string} token
   * @param {() => void} onLoad
   * @param {(error: unknown) => void} onUnusable
   */
  constructor(base, token, onLoad, onUnusable) {
    this.base = base;
    this.headers = new Headers(token ? { "Greenroom-Token": encodeURIComponent(token) } : {});
    this.onLoad = onLoad;
    this.onUnusable = onUnusable;
  }

  /**
   * Until the asset is here, this gives the one that last had its role, so a change of clothes is no disappearance.
   * @template {Resource} Made
   * @param {string} role
   * @param {Digest} digest
   * @param {(content: ArrayBuffer) => Made | Promise<Made>} make
   * @returns {Made | undefined}
   */
  get(role, digest, make) {
    if (digest && !this.#loaded.has(digest)) this.#load(digest, make);
    if (digest && this.#loaded.get(digest)) this.#roles.set(role, digest);
    else this.#complete = false;
    const shown = this.#roles.get(role) ?? "";
    for (const name of [role, shown, digest ?? ""]) this.#asked.add(name);
    return /** @type {Made | undefined} */ (this.#loaded.get(shown));
  }

  /** Frees what was not asked for since the last call, and says whether all that was asked for was here. */
  endFrame() {
    for (const role of this.#roles.keys()) if (!this.#asked.has(role)) this.#roles.delete(role);
    for (const [digest, resource] of this.#loaded) {
      if (this.#asked.has(digest)) continue;
      resource?.free();
      this.#loaded.delete(digest);
    }
    const complete = this.#complete;
    this.#asked.clear();
    this.#complete = true;
    return complete;
  }

  /**
   * @param {string} digest
   * @param {(content: ArrayBuffer) => Resource | Promise<Resource>} make
   */
  async #load(digest, make) {
    this.#loaded.set(digest, undefined);
    const awaited = () => this.#loaded.has(digest) && !this.#loaded.get(digest);
    const content = await fetch(new URL(`assets/${digest}`, this.base), { headers: this.headers })
      .then((response) => (response.ok ? response.arrayBuffer() : undefined))
      .catch(() => undefined);
    if (!content) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    if (!awaited()) return;
    try {
      const resource = content && (await make(content));
      if (!awaited()) resource?.free();
      else if (resource) this.#loaded.set(digest, resource);
      else this.#loaded.delete(digest);
      this.onLoad();
    } catch (error) {
      if (awaited()) this.onUnusable(error);
    }
  }
}
