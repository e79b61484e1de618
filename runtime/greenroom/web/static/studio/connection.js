// The socket to the studio. Requests go one at a time.
import { busyUntil } from "../shared/double_clicks.js";
import { ReconnectingSocket } from "../shared/socket.js";

/**
 * @import { Answer } from "./messages.js"
 * @import { Request } from "./types.js"
 */

const RETRY_MILLISECONDS = 1000;
const PIECE_BYTES = 2 * 1024 * 1024;
const UNREACHABLE = { refusal: "the studio is not running; start it again from the terminal", script: false };

/**
 * @param {(message: any) => void} receive Given every message but answers, and `{ type: "closed" }`.
 */
export function connect(receive) {
  /** @type {{ build: () => Request | Answer, gesture?: string, settle: (answer: Answer) => void }[]} */
  const queue = []; // The first is awaiting its answer.
  const socket = new ReconnectingSocket(new URL("studio/socket", document.baseURI), {
    onMessage(data) {
      const message = JSON.parse(String(data));
      if (message.type !== "answer") return receive(message);
      queue.shift()?.settle(message);
      sendNext();
    },
    onLost() {
      for (const { settle } of queue.splice(0)) settle(UNREACHABLE);
      receive({ type: "closed" });
    },
    retryMs: RETRY_MILLISECONDS,
  });

  function sendNext() {
    while (queue[0]) {
      const built = queue[0].build();
      if ("do" in built) return socket.send(built);
      queue.shift()?.settle(built);
    }
  }

  /**
   * @param {() => Request | Answer} build Called once every earlier request is answered. An answer is not sent.
   * @param {string} [gesture]
   * @returns {Promise<Answer>}
   */
  function ask(build, gesture) {
    /** @type {Promise<Answer>} */
    const answer = new Promise((settle) => {
      if (!socket.isOpen) return settle(UNREACHABLE);
      // A drag outruns the server, and only its latest value matters.
      if (gesture && queue.length > 1 && queue.at(-1)?.gesture === gesture) {
        queue.pop()?.settle({ refusal: null, script: false });
      }
      if (queue.push({ build, gesture, settle }) === 1) sendNext();
    });
    return busyUntil(answer);
  }

  return { ask, isBusy: () => queue.length > 0 };
}

/**
 * Sends a file in pieces, which any proxy lets through.
 * @param {Blob & { name: string }} file
 * @param {Record<string, string>} about What it is for.
 * @returns {Promise<string | null>} Why it was refused.
 */
export async function upload(file, about) {
  for (let at = 0; at === 0 || at < file.size; at += PIECE_BYTES) {
    const query = new URLSearchParams({ ...about, name: file.name, size: String(file.size), at: String(at) });
    const { refusal } = await fetch(`studio/upload?${query}`, {
      method: "POST",
      body: file.slice(at, at + PIECE_BYTES),
    })
      .then((response) => response.json())
      .catch(() => ({ refusal: `${file.name} could not be sent; choose it again` }));
    if (refusal) return refusal;
  }
  return null;
}
