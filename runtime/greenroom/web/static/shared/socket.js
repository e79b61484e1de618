// The WebSocket of every page.

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [250, 3000];

/**
 * @typedef {object} Options
 * @property {() => void} [onOpen]
 * @property {(data: string | ArrayBuffer) => void} onMessage
 * @property {(code: number) => void} onLost Given the close code, or 0 after a silence. It may `close` for good.
 * @property {number} [silenceMs] A closed lid or a lost network closes nothing, so this much silence counts as a loss.
 * @property {boolean} [silentWhenHidden] Whether the server is expected to say nothing to a hidden page.
 * @property {number} [retryMs] A fixed wait between tries. Without it, each wait is about twice the last.
 */

/** A WebSocket that connects again whenever it is lost, until it is closed. */
export class ReconnectingSocket {
  #url;
  #options;
  /** @type {WebSocket | undefined} */
  #socket;
  #wait = FIRST_WAIT_MS;
  #timer = 0;
  #listening = new AbortController();

  /**
   * @param {URL} address With the scheme http or https.
   * @param {Options} options
   */
  constructor(address, options) {
    this.#url = address.href.replace(/^http/, "ws");
    this.#options = options;
    this.#connect();
  }

  get isOpen() {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  /**
   * Sends it as JSON, or drops it if the socket is not open.
   * @param {object} message
   */
  send(message) {
    this.sendText(JSON.stringify(message));
  }

  /** @param {string} text */
  sendText(text) {
    if (this.isOpen) this.#socket?.send(text);
  }

  /** Call this once the server has proved to work. An open socket is no proof, since it may yet be refused. */
  resetWait() {
    this.#wait = FIRST_WAIT_MS;
  }

  /** Drops this connection, and makes another after a wait. */
  reconnect() {
    this.close();
    // By chance, so that a whole class does not come back at once.
    this.#timer = setTimeout(() => this.#connect(), this.#options.retryMs ?? this.#wait * (0.5 + Math.random()));
    this.#wait = Math.min(2 * this.#wait, LONGEST_WAIT_MS);
  }

  close() {
    clearTimeout(this.#timer);
    this.#listening.abort();
    this.#socket?.close();
  }

  #connect() {
    const { onOpen, onMessage, silentWhenHidden } = this.#options;
    const socket = new WebSocket(this.#url);
    socket.binaryType = "arraybuffer";
    this.#socket = socket;
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    const receive = (/** @type {MessageEvent} */ { data }) => {
      this.#expectMessage();
      onMessage(data);
    };
    socket.addEventListener("open", () => onOpen?.(), { signal });
    socket.addEventListener("message", receive, { signal });
    socket.addEventListener("close", ({ code }) => this.#lost(code), { signal });
    if (silentWhenHidden) document.addEventListener("visibilitychange", () => this.#expectMessage(), { signal });
    this.#expectMessage();
  }

  #expectMessage() {
    const { silenceMs, silentWhenHidden } = this.#options;
    clearTimeout(this.#timer);
    if (silenceMs && !(silentWhenHidden && document.hidden)) this.#timer = setTimeout(() => this.#lost(0), silenceMs);
  }

  /** @param {number} code */
  #lost(code) {
    this.reconnect();
    this.#options.onLost(code);
  }
}
