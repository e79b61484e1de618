// A chat follows its latest line, unless someone is reading back in it. Then it offers the new lines.

const NEAR_THE_END = 8; // pixels
/** @type {WeakMap<Element, string | undefined>} For each log that is scrolled back, the latest line that was seen. */
const scrolledBack = new WeakMap();
/** @type {WeakMap<Element, number>} */
const scrolledTo = new WeakMap();

addEventListener(
  "scroll",
  ({ target }) => target instanceof HTMLElement && target.matches(".log") && note(target),
  true,
);

function logs() {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".log")]);
}

/** @param {HTMLElement} log */
function note(log) {
  if (log.scrollHeight - log.scrollTop - log.clientHeight <= NEAR_THE_END) {
    scrolledBack.delete(log);
    log.removeAttribute("data-unread");
  } else if (log.scrollTop < (scrolledTo.get(log) ?? 0) && !scrolledBack.has(log)) {
    scrolledBack.set(log, log.dataset.latest);
  }
}

/** @param {HTMLElement} log */
function follow(log) {
  // First, since it may change the log's height.
  log.toggleAttribute("data-unread", scrolledBack.has(log) && scrolledBack.get(log) !== log.dataset.latest);
  if (!scrolledBack.has(log)) log.scrollTop = log.scrollHeight;
  scrolledTo.set(log, log.scrollTop);
}

/** @param {() => void} drawing */
export function keepingChatsInView(drawing) {
  logs().forEach(note);
  drawing();
  logs().forEach(follow);
}

/** @param {Element} control Anything in the same section as the chat. */
export function showLatestLine(control) {
  const log = control.closest("section")?.querySelector(".log");
  if (!(log instanceof HTMLElement)) return;
  scrolledBack.delete(log);
  follow(log);
}
