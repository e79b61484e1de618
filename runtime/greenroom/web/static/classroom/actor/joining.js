// The first screen: the join code.
import { button, form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { complain, redraw } from "../screen.js";
import { recall, remember } from "../storage.js";
import { title } from "../widgets.js";
import { post, seatsOnOffer } from "./saved_seats.js";

/** @typedef {(token: string) => void} Enter */

const UNREACHABLE = "The class could not be reached. Check the Wi-Fi, and try again.";
let [given, busy] = ["", false];
/** @type {Awaited<ReturnType<typeof seatsOnOffer>>} */
let seats = [];
let doubted = ""; // A code that this computer has a seat for, so that joining afresh may be a mistake.

/** @param {string} code */
function plain(code) {
  return code.replace(/[^\p{L}\p{N}]/gu, "").toUpperCase();
}

/**
 * Each way in asks again which seats are on offer, since the page may have stood open for a long time.
 * @param {() => unknown} wayIn
 */
async function attempt(wayIn) {
  if (busy) return;
  busy = true;
  complain("");
  try {
    seats = await seatsOnOffer();
    await wayIn();
  } catch {
    complain(UNREACHABLE);
  }
  busy = false;
  redraw();
}

/**
 * @param {string} code
 * @param {Enter} enter
 */
async function joinAfresh(code, enter) {
  const { token, message } = await post("join", { code });
  if (!token) return complain(message);
  remember("sessionStorage", "code", plain(code));
  doubted = "";
  enter(token);
}

/**
 * @param {string} code
 * @param {Enter} enter
 */
function join(code, enter) {
  return attempt(() => {
    doubted = seats.some((seat) => seat.code === plain(code)) ? plain(code) : "";
    return doubted || joinAfresh(code, enter);
  });
}

/**
 * @param {string} token
 * @param {Enter} enter
 */
function goBack(token, enter) {
  return attempt(() => {
    const seat = seats.find((each) => each.token === token);
    doubted = "";
    if (!seat) return complain("That seat is no longer kept. Type the code, or ask your teacher.");
    remember("sessionStorage", "code", seat.code);
    return enter(token);
  });
}

/** @param {Enter} enter */
function offers(enter) {
  return seats
    .filter(({ code }) => !doubted || code === doubted)
    .map(({ token, name }) =>
      h(
        "div.returning",
        { key: token },
        h("p", {}, "Were you ", h("b", {}, name), " a moment ago?"),
        button("Go back to my seat", () => goBack(token, enter), {
          class: "primary",
          "data-focus": doubted ? "" : null,
        }),
      ),
    );
}

/** @param {Enter} enter */
function codeForm(enter) {
  const box = { name: "code", required: true, autocapitalize: "characters", spellcheck: "false" };
  return form(
    "form.stack",
    ({ code }) => join(code, enter),
    h(
      "label.field",
      {},
      "Type the code on the board",
      h("input.code", { ...box, key: given, "data-focus": "", ...(given && { value: given }) }),
    ),
    h("button.big", { class: !seats.length && "primary" }, busy ? "Joining…" : "Join"),
  );
}

export const joining = {
  /** Looks for the seat of a tab that was closed. */
  async prepare() {
    seats = [];
    seats = await seatsOnOffer().catch(() => []);
    redraw();
  },

  /**
   * Scanning the same QR code again must not cost a pupil their seat.
   * @param {string} code
   * @param {Enter} enter
   */
  arriveWith(code, enter) {
    const seat = recall("sessionStorage", "code") === plain(code) && recall("sessionStorage", "seat");
    given = code;
    if (seat) enter(seat);
    else join(code, enter);
  },

  /** @param {Enter} enter */
  screen(enter) {
    const code = doubted;
    return [
      h(
        "section.card.welcome",
        {},
        h("img", { src: "static/icon.svg", alt: "", width: 64, height: 64 }),
        title("Join your class"),
        offers(enter),
        code ? button("No, I am someone new", () => attempt(() => joinAfresh(code, enter))) : codeForm(enter),
        h("p.soft", {}, "You need no name or account. Others will see only your character."),
      ),
    ];
  },
};
