// How to join a class, large enough for the back of the room.
import { h } from "../shared/dom.js";
import { count } from "./widgets.js";

/**
 * @param {number} joined
 * @param {number} ready
 */
export function joinedAndReady(joined, ready) {
  return `${count(joined, "pupil")} joined, ${ready} ready`;
}

/**
 * @param {{ address: string, code: string, link: string, qr: string }} way
 * @param {string} status
 */
export function invitation({ address, code, link, qr }, status) {
  return h(
    "div.invitation",
    {},
    h(
      "div",
      {},
      h("p.soft", {}, "Go to"),
      h("p.address", {}, address.replace(/^http:\/\/|\/$/g, "")),
      h("p.soft", {}, "and type the code"),
      h("p.code", {}, code),
      h("p", { role: "status" }, status),
    ),
    h("img", { src: qr, alt: `A QR code for ${link}` }),
  );
}
