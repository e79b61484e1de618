// A flat face, drawn from the same numbers as the three-dimensional one.
import { setAttributes, svg } from "../elements.js";
import { clamp } from "../maths.js";

/** @import { Portrait } from "../messages.js" */

const INK = "#2b2230";
const SIDES = [-1, 1];
const FRINGE = "M-28 0C-33-44 33-44 28 0L26 2C25-9 21-15 16-20C6-16-12-16-20-19C-23-13-25-7-26 2Z";
/** @type {Record<string, string[]>} What goes behind the head, and what over it. */
const CUTS = {
  bald: ["", ""],
  balding: ["M-31 8Q-33-12-24-19H24Q33-12 31 8Z", ""],
  short: ["", FRINGE],
  tied: ["M0-45a10 9 0 1 0 .1 0Z", FRINGE],
  round: ["M-25 10A36 33 0 1 1 25 10Z", FRINGE],
  turban: ["", "M-28 2C-46-58 46-58 28 2C24-12 10-17 0-24C-10-17-24-12-28 2Z"],
  long: ["M-33 32C-42-55 42-55 33 32Q0 38-33 32Z", FRINGE],
  hijab: ["M-30 46C-52-60 52-60 30 46Q0 58-30 46Z", "M-28 6C-32-44 32-44 28 6C24-30-24-30-28 6Z"],
};
/** @type {Record<string, string>} They go under the mouth. */
const WHISKERS = {
  moustache: "M0 13Q-9 11-13 18Q-5 18 0 15.5Q5 18 13 18Q9 11 0 13Z",
  sides: "M-27 0Q-29 18-18 25Q-19 12-24 0ZM27 0Q29 18 18 25Q19 12 24 0Z",
  beard: "M-27 2C-28 46 28 46 27 2Q24 17 12 15Q0 10-12 15Q-24 17-27 2Z",
};
/** @type {Record<string, string>} */
const HATS = {
  cap: "M-29-18C-31-50 31-50 29-18Q0-24-29-18Z",
  brimmed: "M-40-20Q-40-25-25-26C-25-50 25-50 25-26Q40-25 40-20Q0-17-40-20Z",
  tall: "M-34-20Q-34-25-23-26L-25-51H25L23-26Q34-25 34-20Q0-17-34-20Z",
};
const LINES = "M-7 10Q-11 13-12 18M7 10Q11 13 12 18M-20 2l-3 2M20 2l3 2M-16 7.5q5 2 9 0M16 7.5q-5 2-9 0";
/** @type {Record<string, string[]>} What each prop looks like beside the face: a shape, its colour, and lines on it. */
const PROPS = {
  phone: ["M21 17h13v24h-13Z", "#bfe6ff", "M26 38h3"],
  book: ["M17 19h19v22h-19Z", "#5b8ad6", "M21 19v22M25 26h7"],
  cup: ["M19 21h17l-3 20h-11Z", "#faf6ee", "M18 21h19M20 28h15M21 35h13"],
  bag: ["M17 27h20l2 14h-24Z", "#c9803f", "M22 27c0-10 10-10 10 0"],
  letter: ["M14 24h24v16h-24Z", "#fbf7ec", "M14 24l12 9l12-9"],
};
const stroked = { fill: "none", "stroke-linecap": "round", "stroke-linejoin": "round" };

/**
 * @param {Portrait} portrait
 * @returns {{ element: Element, show: (face: Record<string, number>, prop?: string) => void }}
 */
export function drawPortrait(portrait) {
  const { skin, eyes: iris, top, brows: browColour, hair, cut, glasses, lined, whiskers, hat, hatColour } = portrait;
  const [behind, over] = CUTS[hat !== "none" && cut === "tied" ? "short" : cut];
  const sides = SIDES.map((side) => ({
    side,
    cheek: svg("ellipse", { cx: 17 * side, cy: 12, rx: 6, ry: 4, fill: "#f0526a" }),
    white: svg("circle", { cx: 11 * side, r: 6.4, fill: "#fff" }),
    pupil: svg("circle", { r: 2.8, fill: INK, stroke: iris, "stroke-width": 1.7 }),
    lids: svg("path", { fill: skin }),
    lash: svg("path", { ...stroked, stroke: INK, "stroke-width": 1.3 }),
    brow: svg("path", { ...stroked, stroke: browColour, "stroke-width": 2.4 }),
    tear: svg("path", { d: `M${14 * side} 7q4 6 0 7q-4-1 0-7Z`, fill: "#a9dcff" }),
  }));
  const mouth = svg("path", { ...stroked, fill: "#5d1f2b", stroke: "#5d1f2b", "stroke-width": 1.8 });
  const frames = glasses ? "M-2.5 0a8.5 8 0 1 0 0 .1M2.5 0a8.5 8 0 1 1 0 .1M-2.5-1h5" : "";
  const held = svg("path", { ...stroked, class: "prop", stroke: INK, "stroke-width": 1.4 });
  const markings = svg("path", { ...stroked, stroke: INK, "stroke-width": 1.2 });
  const element = svg(
    "svg",
    { class: "portrait", viewBox: "-52 -52 104 104", "aria-hidden": "true" },
    svg("path", { d: "M-38 60C-38 28 38 28 38 60Z", fill: top }),
    svg("path", { d: behind, fill: hair }),
    svg("path", { d: cut === "hijab" ? "" : "M-7 24V37Q0 44 7 37V24Z", fill: skin, class: "shaded" }),
    svg("ellipse", { rx: 27, ry: 30, cy: 1, fill: skin }),
    ...sides.flatMap(({ white, pupil, lids, lash, cheek, tear }) => [white, pupil, lids, lash, cheek, tear]),
    svg("path", { ...stroked, d: lined ? LINES : "", stroke: "#0003", "stroke-width": 1 }),
    svg("path", { d: WHISKERS[whiskers] ?? "", fill: browColour }),
    svg("path", { d: over, fill: hair }),
    svg("path", { d: HATS[hat] ?? "", fill: hatColour }),
    ...sides.map(({ brow }) => brow),
    svg("path", { ...stroked, d: "M-2.5 10Q0 12 2.5 10", stroke: "#0004", "stroke-width": 1.3 }),
    svg("path", { ...stroked, d: frames, stroke: INK, "stroke-width": 1 }),
    mouth,
    held,
    markings,
  );

  /** @type {(face: Record<string, number>, prop?: string) => void} */
  function show(face, prop = "") {
    const [shape, fill, lines] = PROPS[prop] ?? ["", "none", ""];
    setAttributes(held, { d: shape, fill });
    setAttributes(markings, { d: lines });
    for (const { side, cheek, pupil, lids, lash, brow, tear } of sides) {
      const [inner, middle, outer] = [4, 11, 18].map((x) => x * side);
      const open = clamp(0.8 + (face.lid_upper > 0 ? 0.3 : 0.8) * face.lid_upper, 0, 1.1) * (1 - face.blink);
      const [upper, lower, tilt] = [3 - 15 * open, 3 + open * (8 - 7 * face.lid_lower), 2 * face.lid_tilt];
      const arch = `M${inner} ${1 + tilt}Q${middle} ${upper} ${outer} ${1 - tilt}`;
      const bowl = `M${inner} ${1 + tilt}Q${middle} ${lower} ${outer} ${1 - tilt}`;
      setAttributes(lids, { d: `${arch}V-7.5H${inner}Z${bowl}V7.5H${inner}Z` });
      setAttributes(lash, { d: arch });
      setAttributes(pupil, { cx: middle + 2.6 * face.gaze_x, cy: -2 * face.gaze_y });
      const level = -10 - 2 * side * face.brow_skew;
      const [near, far] = [level - 4 * face.brow_inner, level - 3.5 * face.brow_outer];
      setAttributes(brow, {
        d: `M${5 * side} ${near}Q${middle} ${(near + far) / 2 - 2 - 2 * face.brow_arch} ${outer} ${far}`,
      });
      setAttributes(cheek, { opacity: 0.1 + 0.4 * Math.max(face.blush, 0) });
      setAttributes(tear, { opacity: face.tears });
    }
    const half = 8 + 3 * face.mouth_width + 2 * Math.max(face.smile, 0) - 3 * face.pucker;
    const gap = 9 * face.mouth_open + 2.5 * face.teeth;
    const [left, right] = SIDES.map((side) => `${side * half} ${19 - 2.5 * face.smile - 2 * side * face.smirk}`);
    const [high, low] = [19.5 + 3 * face.smile - 0.4 * gap, 19.5 + 3 * face.smile + gap];
    const bow = 0.6 * half;
    setAttributes(mouth, {
      d: `M${left}C${-bow} ${high} ${bow} ${high} ${right}C${bow} ${low} ${-bow} ${low} ${left}Z`,
    });
  }
  return { element, show };
}
