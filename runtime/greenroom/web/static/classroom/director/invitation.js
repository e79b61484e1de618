// The join code, for the projector. It covers the page, so nothing private shows behind it.
import { h } from "../../shared/dom.js";
import { invitation, joinedAndReady } from "../invitation.js";
import { openDialog } from "../screen.js";

/**
 * @import { Class } from "../messages.js"
 * @import { DirectorState } from "../types.js"
 */

/** @param {Class} lesson */
export function headCount({ rooms, waiting }) {
  const seated = rooms.flatMap(({ seats }) => seats).filter(({ participant }) => participant);
  const ready = seated.filter(({ step }) => step === "ready").length;
  return joinedAndReady(seated.length + waiting.filter(({ online }) => online).length, ready);
}

export function isInviting() {
  return Boolean(document.querySelector("dialog.projected[open]"));
}

/** @param {() => DirectorState} latest */
export function showInvitation(latest) {
  const body = () => {
    const { address, network, class: lesson } = latest();
    if (!lesson) return [];
    const status = lesson.locked ? "Joining is locked. Unlock it under Class." : headCount(lesson);
    return [invitation({ ...lesson, address }, status), network && h("p.notice", {}, network)];
  };
  openDialog({ title: "Join the class", body, kind: "projected" });
}
