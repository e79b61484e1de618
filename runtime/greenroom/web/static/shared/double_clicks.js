// Stops any button acting twice. Importing this guards the whole page.
// A button that is meant to be pressed again and again, such as Undo, has `data-repeats`.

const PRESSABLE = "button, a[href], [role=button]";
/** @type {Element | null} The button whose handler is running, or whose requests are still being answered. */
let pressed = null;
/** @type {WeakMap<Element, number>} How many answers each button waits for. */
const waiting = new WeakMap();

addEventListener(
  "click",
  (event) => {
    const [origin] = event.composedPath();
    const button = origin instanceof Element ? origin.closest(PRESSABLE) : null;
    pressed = null;
    if (!button || button.hasAttribute("data-repeats")) return;
    // The second click of a pair may land on another button, which has taken the place of the first.
    if (event.detail > 1 || button.hasAttribute("aria-busy")) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else {
      pressed = button;
      settle(button);
    }
  },
  true,
);

// With other words in its form, a button makes another request.
addEventListener(
  "input",
  ({ target }) => {
    const form = target instanceof Element ? target.closest("form") : null;
    for (const button of form?.querySelectorAll("[aria-busy]") ?? []) button.removeAttribute("aria-busy");
  },
  true,
);

/**
 * After a pause, since one press may lead to several requests in turn.
 * @param {Element} button
 */
function settle(button) {
  setTimeout(() => {
    if (waiting.get(button)) return;
    button.removeAttribute("aria-busy");
    if (pressed === button) pressed = null;
  });
}

/**
 * The button that led to this request does nothing more until it is answered.
 * @template Answer
 * @param {Promise<Answer>} answer
 */
export function busyUntil(answer) {
  const button = pressed;
  if (!button) return answer;
  waiting.set(button, (waiting.get(button) ?? 0) + 1);
  button.setAttribute("aria-busy", "true");
  return answer.finally(() => {
    waiting.set(button, (waiting.get(button) ?? 1) - 1);
    settle(button);
  });
}
