// The join code, for the projector. It covers the page, so nothing private shows behind it.
import { h } from "../../shared/dom.js";
import { openDialog } from "../screen.js";
import { count } from "../widgets.js";

/**
 * @import { Class } from "../messages.js"
 * @import { DirectorState } from "../types.js"
 */

/** @param {Class} lesson */
export function headCount({ rooms, waiting }) {
  const seated = rooms.flatMap(({ seats }) => seats).filter(({ participant }) => participant);
  const ready = seated.filter(({ step }) => step === "ready").length;
  return `${count(seated.length + waiting.filter(({ online }) => online).length, "pupil")} joined, ${ready} ready`;
}

export function isInviting() {
  return Boolean(document.querySelector("dialog.projected[open]"));
}

/** @param {() => DirectorState} latest */
export function showInvitation(latest) {
  const body = () => {
    const { address, network, class: lesson } = latest();
    if (!lesson) return [];
    return [
      h(
        "div.invitation",
        {},
        h(
          "div",
          {},
          h("p.soft", {}, "Go to"),
          h("p.address", {}, address.replace(/^http:\/\/|\/$/g, "")),
          h("p.soft", {}, "and type the code"),
          h("p.code", {}, lesson.code),
          h("p", { role: "status" }, lesson.locked ? "Joining is locked. Unlock it under Class." : headCount(lesson)),
        ),
        h("img", { src: lesson.qr, alt: `A QR code for ${lesson.link}` }),
      ),
      network && h("p.notice", {}, network),
    ];
  };
  openDialog({ title: "Join the class", body, kind: "projected" });
}
