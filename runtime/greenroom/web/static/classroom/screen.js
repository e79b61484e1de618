// Drawing a whole page: its one dialog, its messages, and where the focus goes.
import { button } from "../shared/controls.js";
import { draw, element, h } from "../shared/dom.js";
import { keepingChatsInView } from "./chat_scroll.js";

/**
 * @import { Child } from "../shared/dom.js"
 * @typedef {{ name: string, title: string, header: Child[], notices: Child[], main: Child[], urgent?: Child }} Screen
 * @typedef {{ title: string, body: () => Child[], kind?: string }} Dialog
 */

/** @type {() => Screen} */
let describe;
/** @type {Dialog | undefined} */
let dialog;
let [shown, complaint, due] = ["", "", false];

/** @param {() => Screen} screen A new `name` means a new screen, which takes the focus. */
export function present(screen) {
  describe = screen;
  dialogElement().addEventListener("close", () => dialogElement().open || closeDialog());
  addEventListener("resize", redraw); // As when a phone's keyboard opens.
  redraw();
}

export function redraw() {
  if (due) return;
  due = true;
  setTimeout(drawNow);
}

/** @param {string} message Empty takes it away. */
export function complain(message) {
  complaint = message;
  redraw();
}

/** @param {string} message It is taken away if it is the one that is shown. */
export function withdrawComplaint(message) {
  if (complaint === message) complain("");
}

/**
 * For screen readers alone.
 * @param {string} words
 */
export function announce(words) {
  const said = element("announcements").appendChild(document.createElement("p"));
  said.textContent = words;
  setTimeout(() => said.remove(), 10000);
}

/** @param {Dialog} wanted */
export function openDialog(wanted) {
  [dialog, complaint] = [wanted, ""];
  drawNow();
  if (!dialogElement().open) dialogElement().showModal();
  /** @type {HTMLElement | null} */ (dialogElement().querySelector("[data-focus]"))?.focus();
}

export function closeDialog() {
  dialog = undefined;
  dialogElement().close();
  redraw();
}

/**
 * @param {string} title
 * @param {string} consequence
 * @param {string} verb
 * @param {() => unknown} action
 * @param {"danger" | "primary"} [style] Of the button that goes ahead.
 */
export function confirmFirst(title, consequence, verb, action, style = "danger") {
  const confirm = () => {
    closeDialog();
    action();
  };
  const choices = [button("Cancel", closeDialog, { "data-focus": "" }), button(verb, confirm, { class: style })];
  openDialog({ title, body: () => [h("p", {}, consequence), h("div.row.end", { key: "choices" }, choices)] });
}

function dialogElement() {
  return /** @type {HTMLDialogElement} */ (element("dialog"));
}

function drawNow() {
  due = false;
  const { name, title, header, notices, main, urgent } = describe();
  const hadFocus = document.activeElement;
  const told =
    complaint &&
    h(
      "p.notice.bad",
      { key: complaint },
      complaint,
      button("OK", () => complain("")),
    );
  document.title = title;
  keepingChatsInView(() => {
    document.body.dataset.showing = name;
    draw(element("header"), header);
    draw(element("notices"), [!dialog && urgent, ...notices, !dialog && told]);
    draw(element("main"), [h("div.screen", { key: name, "data-screen": name }, main)]);
  });
  dialogElement().className = dialog?.kind ?? "";
  // A dialog covers the page, so what is urgent moves into it.
  draw(dialogElement(), dialog ? [...dialogContents(dialog, told), urgent] : []);
  if (name !== shown) scrollTo(0, 0);
  const lostFocus = hadFocus && !hadFocus.isConnected;
  if (name !== shown || lostFocus) {
    const within = dialog ? dialogElement() : element("main");
    const target = within.querySelector("[data-focus]") ?? within.querySelector("h1, h2");
    /** @type {HTMLElement | null} */ (target)?.focus({ preventScroll: true });
  }
  shown = name;
}

/**
 * @param {Dialog} open
 * @param {Child} told
 */
function dialogContents({ title, body }, told) {
  const heading = h("h2", { id: "dialog-title", tabindex: -1 }, title);
  return [
    h("div.row.spread.nowrap", { key: "title" }, heading, button("Close", closeDialog, { class: "quiet" })),
    h("div.complaints", { key: "complaints", role: "alert" }, told),
    h("div.stack", { key: title }, body()),
  ];
}
