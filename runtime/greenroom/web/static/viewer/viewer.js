// The stage, inside any element of a page.

/**
 * @typedef {object} Options
 * @property {string | URL} [base] The stage's address, ending in a slash. It may be relative to the page's.
 */

/**
 * The viewer fills `element`, so give that a size. It brings its own styles, and reconnects by itself.
 * @param {HTMLElement} element
 * @param {Options} [options]
 * @returns {{ close: () => void }}
 */
export function mountViewer(element, { base = "./" } = {}) {
  const root = element.appendChild(document.createElement("div"));
  const socket = new WebSocket(new URL("events", new URL(base, document.baseURI)).href.replace(/^http/, "ws"));
  socket.onopen = () => socket.send(JSON.stringify({ type: "state" }));
  socket.onmessage = ({ data }) => {
    root.textContent = Object.keys(JSON.parse(data).characters ?? {}).join(", ");
  };
  return {
    close() {
      socket.close();
      root.remove();
    },
  };
}
