// Says that an urgent alert is waiting, and nothing about it, since the screen may be on the projector.
import { h } from "../../shared/dom.js";

/** @import { Child } from "../../shared/dom.js" */

/**
 * @param {number} waiting
 * @param {Child} wayThere
 */
export function urgentNotice(waiting, wayThere) {
  const words = waiting === 1 ? "1 urgent alert" : `${waiting} urgent alerts`;
  return waiting > 0 && h("div.urgent-notice", { key: "urgent" }, h("b", {}, words), wayThere);
}
