// The role-play server adds this to a studio that the director opens.
import { draw, h } from "../../shared/dom.js";
import { urgentNotice } from "./urgent.js";

const LOOK_EVERY_MS = 2000;
const corner = document.body.appendChild(document.createElement("div"));
corner.setAttribute("role", "alert");
corner.className = "urgent-corner";

async function look() {
  try {
    const { pressing } = await (await fetch("alerts")).json();
    draw(corner, [urgentNotice(pressing, h("span", {}, "Go to the director's page."))]);
  } catch {} // The studio itself says when the server has gone.
  setTimeout(look, LOOK_EVERY_MS);
}
look();
