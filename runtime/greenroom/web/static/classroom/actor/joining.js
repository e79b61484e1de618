// The first screen: the join code.
import { button, form } from "../../studio/controls.js";
import { h } from "../../studio/dom.js";
import { recall, remember } from "../memory.js";
import { title } from "../parts.js";
import { complain, redraw } from "../screen.js";

/** @typedef {(token: string) => void} Enter */

const OFFERED_MS = 10 * 60 * 1000;
let [given, busy] = ["", false];

/**
 * The laptop remembers a seat for a tab that is closed by mistake, but not for the next class, as it holds whispers.
 * @param {string} token
 * @param {boolean} offered
 */
export function offerSeat(token, offered) {
  if (offered) remember("localStorage", "offer", { token, code: recall("sessionStorage", "code"), at: Date.now() });
  else if (recall("localStorage", "offer")?.token === token) remember("localStorage", "offer", null);
}

/** @returns {{ token: string, code: string } | undefined} */
function offeredSeat() {
  const offer = recall("localStorage", "offer");
  return offer && Date.now() - offer.at < OFFERED_MS ? offer : undefined;
}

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
      enter(answer.token);
    } else complain(answer.message);
  } catch {
    complain("The class could not be reached. Check the Wi-Fi, and try again.");
  }
  busy = false;
  redraw();
}

export const joining = {
  /**
   * Scanning the same QR code again must not cost a pupil their seat.
   * @param {string} code
   * @param {Enter} enter
   */
  arriveWith(code, enter) {
    const seat = recall("sessionStorage", "code") === plain(code) && recall("sessionStorage", "seat");
    given = code;
    if (seat) enter(seat);
    else if (offeredSeat()?.code === plain(code)) redraw();
    else join(code, enter);
  },

  /** @param {Enter} enter */
  screen(enter) {
    const seat = offeredSeat();
    const goBack = () => {
      remember("sessionStorage", "code", seat?.code);
      if (seat) enter(seat.token);
    };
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
            button("Go back to my seat", goBack, { class: "primary" }),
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
          h("button.big", { class: !seat && "primary" }, busy ? "Joining…" : "Join"),
        ),
        h("p.soft", {}, "You need no name or account. Others will see only your character."),
      ),
    ];
  },
};
