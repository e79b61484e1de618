// The first screen: the join code.
import { button, form } from "../../studio/controls.js";
import { h } from "../../studio/dom.js";
import { recall, remember } from "../memory.js";
import { title } from "../parts.js";
import { complain, redraw } from "../screen.js";

/** @typedef {(token: string) => void} Enter */

let [given, busy] = ["", false];

/** @param {string} code */
function plain(code) {
  return code.replace(/[\s-]/g, "").toUpperCase();
}

/**
 * @param {string} code
 * @param {Enter} enter
 */
async function join(code, enter) {
  if (busy) return;
  busy = true;
  complain("");
  try {
    const headers = { "Content-Type": "application/json" };
    const answer = await (await fetch("join", { method: "POST", headers, body: JSON.stringify({ code }) })).json();
    if (answer.token) {
      remember("sessionStorage", "code", plain(code));
      remember("localStorage", "code", plain(code));
      enter(answer.token);
    } else complain(answer.message);
  } catch {
    complain("The class could not be reached. Check the Wi-Fi, and try again.");
  }
  busy = false;
}

export const joining = {
  /**
   * Scanning the same QR code again must not cost a pupil their seat.
   * @param {string} code
   * @param {Enter} enter
   */
  arriveWith(code, enter) {
    const seatIn = (/** @type {import("../memory.js").Place} */ place) =>
      recall(place, "code") === plain(code) && recall(place, "seat");
    given = code;
    if (seatIn("sessionStorage")) enter(seatIn("sessionStorage"));
    else if (seatIn("localStorage")) redraw();
    else join(code, enter);
  },

  /** @param {Enter} enter */
  screen(enter) {
    const seat = recall("localStorage", "seat");
    const box = { name: "code", required: true, autocapitalize: "characters", spellcheck: "false", maxlength: 20 };
    return [
      h(
        "section.card.welcome",
        {},
        h("img", { src: "static/icon.svg", alt: "", width: 64, height: 64 }),
        title("Join your class"),
        seat &&
          h(
            "div.returning",
            { key: "returning" },
            h("p", {}, "Were you here a moment ago?"),
            button("Go back to my seat", () => enter(seat), { class: "primary" }),
          ),
        form(
          "form.stack",
          ({ code }) => join(code, enter),
          h(
            "label.field",
            {},
            "Type the code on the board",
            h("input.code", { ...box, key: given, "data-focus": "", ...(given && { value: given }) }),
          ),
          h("button.big", { class: !seat && "primary" }, "Join"),
        ),
        h("p.soft", {}, "You need no name or account. Others will see only your character."),
      ),
    ];
  },
};
