// A lane for each character: the terms of what they feel, above a strip of whom they look at.
import { draw, h } from "../../shared/dom.js";
import { spaced } from "../../shared/words.js";
import { called, emotionWord } from "../words.js";

/**
 * @import { Overview } from "../messages.js"
 * @import { Reading, Sample } from "../types.js"
 */

const TERMS = ["base", "caught", "own", "response"];
const GAZE_HEIGHT = 12;
const HUES = [205, 25, 145, 290, 55, 340, 175, 250];

/**
 * @param {HTMLElement} lanes
 * @param {Overview} scene
 * @param {Sample[]} samples
 * @param {number} seconds How far back a lane reaches.
 */
export function drawCharts(lanes, scene, samples, seconds) {
  const now = samples.at(-1);
  if (!now) return;
  const names = now.cast.map(({ name }) => name);
  // Room is kept for a note wherever one may come, so that the lanes hold still.
  const catching = scene.relationships.some(({ model }) => model === "contagion") || scene.values.crowd;
  lanes.classList.toggle("noted", Boolean(catching) || scene.values.staging === "natural" || now.cast.some(noteOn));
  draw(
    lanes,
    now.cast.map((reading, index) => lane(scene, reading, index)),
  );
  const style = getComputedStyle(lanes);
  const colours = TERMS.map((term) => style.getPropertyValue(`--${term}`));
  const view = lanes.getBoundingClientRect();
  lanes.querySelectorAll("canvas").forEach((canvas, index) => {
    const { top, bottom, width, height } = canvas.getBoundingClientRect();
    const pen = canvas.getContext("2d");
    if (!pen || bottom < view.top || top > view.bottom) return;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    pen.scale(devicePixelRatio, devicePixelRatio);
    const points = samples.flatMap(({ time, cast }) => {
      const reading = cast.find(({ name }) => name === names[index]);
      return reading ? [{ x: width * (1 - (now.time - time) / seconds), reading }] : [];
    });
    drawTerms(pen, points, height - GAZE_HEIGHT - 1, colours);
    pen.font = `10px ${style.fontFamily}`;
    drawGaze(pen, points, height - GAZE_HEIGHT, names);
  });
}

/** @param {number} index */
function tint(index) {
  return `hsl(${HUES[index % HUES.length]} 45% 84%)`;
}

/**
 * @param {Overview} scene
 * @param {Reading} reading
 * @param {number} index
 */
function lane(scene, reading, index) {
  const { name, emotion, intensity, terms, focus } = reading;
  const note = noteOn(reading);
  const sum = TERMS.map((term, number) => `${term} ${terms[number]?.toFixed(2)}`).join(", ");
  const summary = `${sum}; looking at ${focus ?? "nobody"}`;
  return h(
    "div.lane",
    { key: name, role: "group", "aria-label": name },
    h(
      "div.readout",
      {},
      h("bdi.who", { "--tint": tint(index) }, called(name)),
      emotion === "neutral"
        ? h("span.feeling.calm", {}, "neutral")
        : h("span.feeling", {}, emotionWord(scene, emotion), h("span.amount", {}, ` ${intensity.toFixed(2)}`)),
    ),
    h("canvas", { role: "img", "aria-label": summary }),
    note && h("p.note", { title: note }, note),
  );
}

/** @param {Reading} reading */
function noteOn({ mood, why, beneath, caught, cause, second }) {
  const notes = [
    mood && `Mood: ${mood}. “${why}”`,
    cause && !why && `Responding to ${called(cause)}.`,
    second && `Also feels ${spaced(second)}.`,
    beneath && `Behind a mask: ${spaced(beneath)}.`,
    caught && `Caught ${spaced(caught.emotion)} from ${caught.from ? called(caught.from) : "the crowd"}.`,
  ];
  return notes.filter(Boolean).join(" ");
}

/**
 * The terms are stacked. What a negative response or a calming crowd takes away is drawn faintly.
 * @param {CanvasRenderingContext2D} pen
 * @param {{ x: number, reading: Reading }[]} points
 * @param {number} height
 * @param {string[]} colours
 */
function drawTerms(pen, points, height, colours) {
  /** @param {string} colour @param {(terms: Reading["terms"]) => number} level */
  const fillUnder = (colour, level) => {
    pen.beginPath();
    pen.moveTo(points[0]?.x ?? 0, height);
    for (const { x, reading } of points) pen.lineTo(x, height * (1 - Math.min(Math.max(level(reading.terms), 0), 1)));
    pen.lineTo(points.at(-1)?.x ?? 0, height);
    pen.fillStyle = colour;
    pen.fill();
  };
  const [baseColour = "", caughtColour = "", ownColour = "", responseColour = ""] = colours;
  const upTo = (/** @type {number[]} */ terms, /** @type {number} */ count) =>
    terms.slice(0, count).reduce((sum, term) => sum + term, 0);
  fillUnder(`${caughtColour}44`, ([base, caught, own, response]) => (caught < 0 ? base + own + response : 0));
  fillUnder(`${responseColour}44`, (terms) => upTo(terms, 3));
  fillUnder(responseColour, (terms) => upTo(terms, 4));
  fillUnder(ownColour, (terms) => Math.min(upTo(terms, 3), upTo(terms, 4)));
  fillUnder(caughtColour, (terms) => Math.min(upTo(terms, 2), upTo(terms, 4)));
  fillUnder(baseColour, (terms) => Math.min(upTo(terms, 1), upTo(terms, 2), upTo(terms, 4)));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{ x: number, reading: Reading }[]} points
 * @param {number} top
 * @param {string[]} names
 */
function drawGaze(pen, points, top, names) {
  let start = points[0];
  for (const point of points) {
    if (!start || (point.reading.focus === start.reading.focus && point !== points.at(-1))) continue;
    const { focus } = start.reading;
    if (focus !== null) {
      const width = point.x - start.x;
      pen.fillStyle = tint(Math.max(names.indexOf(focus), 0));
      pen.fillRect(start.x, top, width - 0.5, GAZE_HEIGHT);
      pen.fillStyle = "#3a3f4b";
      const text = [called(focus), [...called(focus)][0] ?? ""].find((each) => pen.measureText(each).width < width - 4);
      if (text) pen.fillText(text, start.x + 2, top + GAZE_HEIGHT - 2.5);
    }
    start = point;
  }
}
