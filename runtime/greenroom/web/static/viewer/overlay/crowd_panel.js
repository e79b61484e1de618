// The crowd's chart, its counts and the choice of its colours. The flat view also gets a map.

import { html, setAttributes, setText, svg } from "../elements.js";
import { COLOURINGS } from "../stream/crowd.js";

/**
 * @import { Crowd } from "../stream/crowd.js"
 * @import { CrowdDescription, CrowdNow } from "../messages.js"
 */

const SIDES = COLOURINGS.slice(1);
const MAP_PIXELS = 640;
const SHORTEST_SPAN = 10; // seconds

export class CrowdPanel {
  #heading = html("p", "crowd-size");
  #table = html("table", "");
  #map = html("canvas", "crowd-map");
  /** @type {CrowdNow | undefined} */
  #charted;

  /**
   * @param {Crowd} crowd
   * @param {() => void} redraw
   */
  constructor(crowd, redraw) {
    this.crowd = crowd;
    this.buttons = COLOURINGS.map((colouring) => {
      const button = html("button", "", colouring);
      button.addEventListener("click", () => {
        crowd.colouring = colouring;
        redraw();
      });
      return button;
    });
    const choice = html("div", "crowd-colours", ...this.buttons);
    setAttributes(choice, { role: "group", "aria-label": "The crowd's colours" });
    setAttributes(this.#map, { role: "img", "aria-label": "The crowd from above" });
    this.element = html("div", "crowd", this.#map, html("div", "crowd-chart", this.#heading, this.#table, choice));
    this.element.hidden = true;
  }

  /** @param {boolean} mapped */
  show(mapped) {
    const { description, now, colouring, drawn } = this.crowd;
    this.element.hidden = !now;
    if (!description || !now) return;
    const { count } = description;
    const sample = drawn < count ? `, ${drawn.toLocaleString("en")} drawn` : "";
    setText(this.#heading, `${count.toLocaleString("en")} ${count === 1 ? "person" : "people"}${sample}`);
    for (const button of this.buttons) setAttributes(button, { "aria-pressed": `${button.textContent === colouring}` });
    if (now !== this.#charted) this.#chart(description, now);
    if (mapped) this.#drawMap(description);
  }

  /**
   * @param {CrowdDescription} description
   * @param {CrowdNow} now
   */
  #chart({ kinds }, now) {
    this.#charted = now;
    const rows = kinds.flatMap(({ name, colour }, kind) => {
      const counts = now.counts.map((side) => side[kind]);
      if (!counts.some(Boolean) && !now.history.some((moment) => moment.some((side) => side[kind]))) return [];
      const label = html("th", "crowd-kind", name);
      label.style.setProperty("--kind", colour);
      return [html("tr", "", label, ...counts.map((count) => html("td", "", count.toLocaleString("en"))))];
    });
    const span = html("td", "crowd-span", `last ${Math.round(Math.max(now.seconds, SHORTEST_SPAN))} s`);
    this.#table.replaceChildren(
      html("tr", "", html("td", ""), ...SIDES.map((side) => html("th", "", side))),
      html("tr", "crowd-plots", span, ...SIDES.map((_, side) => html("td", "", stacked(kinds, now, side)))),
      ...rows,
    );
  }

  /** @param {CrowdDescription} description */
  #drawMap({ area, centre }) {
    const { records, drawn } = this.crowd;
    const scale = MAP_PIXELS / Math.max(...area);
    const [width, height] = area.map((metres) => Math.max(Math.round(metres * scale), 8));
    setAttributes(this.#map, { width, height });
    const context = this.#map.getContext("2d");
    if (!context) return;
    context.clearRect(0, 0, width, height);
    const radius = Math.max(0.3 * scale, Math.min(0.4 * Math.sqrt((width * height) / drawn), 4), 1.5);
    for (let first = 0; first < records.length; first += 8) {
      context.fillStyle = `#${records[first + 6].toString(16).padStart(6, "0")}`;
      const [x, z] = [records[first] - centre[0], records[first + 1] - centre[1]];
      context.beginPath();
      context.arc(x * scale + width / 2, z * scale + height / 2, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/**
 * Shares of the crowd over time, one on another.
 * @param {CrowdDescription["kinds"]} kinds
 * @param {CrowdNow} now
 * @param {number} side
 */
function stacked(kinds, { history, seconds }, side) {
  const width = seconds / Math.max(seconds, SHORTEST_SPAN);
  const bands = kinds.map(({ colour }, kind) => {
    const points = history.map((moment, index) => {
      const share = moment[side].slice(0, kind + 1).reduce((sum, each) => sum + each) / 1000;
      return `${(width * index) / Math.max(history.length - 1, 1)},${1 - share}`;
    });
    return svg("polygon", { points: `0,1 ${points.join(" ")} ${width},1`, fill: colour });
  });
  return svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": "true" }, ...bands.reverse());
}
