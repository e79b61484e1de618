// A replay with its controls, its charts and its words.
import { button, menu } from "../../shared/controls.js";
import { h, release } from "../../shared/dom.js";
import { feelingTag } from "../chat.js";
import { stage } from "../stage.js";
import { clock, speakers, timeButton, timeline } from "./charts.js";
import { sideBadge, sideStory } from "./side.js";

/**
 * @import { Child } from "../../shared/dom.js"
 * @import { Line } from "../messages.js"
 * @import { Debrief } from "../types.js"
 * @import { Replay } from "./replay.js"
 */

/** @type {[string, string][]} */
const SPEEDS = [0.5, 1, 2, 4].map((speed) => [String(speed), `${speed}×`]);

/**
 * @param {Replay} replay
 * @param {Debrief} debrief
 */
export function transport(replay, { duration }) {
  const position = h("input", {
    type: "range",
    min: 0,
    max: duration,
    step: 0.1,
    value: replay.time.toFixed(1),
    "aria-label": "Position",
    "aria-valuetext": `${clock(replay.time)} of ${clock(duration)}`,
    oninput: (event) => replay.seek(event.target.valueAsNumber),
    onchange: release,
    onkeydown: (event) => {
      const seconds = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5 }[String(event.key)];
      if (!seconds) return;
      event.preventDefault();
      replay.seek(replay.time + seconds);
    },
  });
  return h(
    "div.transport",
    { key: "transport" },
    button(replay.playing ? "Pause" : "Play", () => replay.play(!replay.playing), { class: "primary" }),
    position,
    h("span.clock", {}, `${clock(replay.time)} / ${clock(duration)}`),
    menu(String(replay.speed), SPEEDS, (speed) => replay.hurry(Number(speed)), { "aria-label": "Speed" }),
  );
}

/**
 * @param {Replay} replay
 * @param {Debrief} debrief
 * @param {(line: Line) => Child[]} [tool]
 */
function script(replay, { lines }, tool) {
  const current = lines.filter(({ time }) => time <= replay.time).at(-1);
  const entries = lines.map((line) => {
    return h(
      "li",
      { key: line.id, "aria-current": line === current },
      timeButton(line.time, (time) => replay.seek(time)),
      h(
        "p.gap",
        {},
        h("bdi.name", {}, line.name),
        line.by === "ai" && h("small", {}, " (AI)"),
        " ",
        h("span.words", { dir: "auto" }, line.text),
        " ",
        feelingTag(line),
      ),
      tool?.(line),
    );
  });
  return lines.length ? h("ol.script", {}, entries) : h("p.soft", {}, "Nothing was said on stage.");
}

/**
 * Its stage, or what stands in for that while there is none.
 * @param {Replay} replay
 * @param {string} label
 */
export function replayStage(replay, label) {
  const { debrief, fault, wanted } = replay;
  if (!debrief) {
    const again = fault && wanted && button("Try again", () => replay.load(wanted));
    return [h("div.placeholder", { key: "waiting", role: "status" }, fault || "Preparing the replay…", again)];
  }
  const frame = h("div.frame", { key: "frame" }, !replay.revising && stage(debrief.stage, label));
  return [sideBadge(debrief, replay.time), frame];
}

/**
 * @param {Replay} replay The one that they steer.
 * @param {Debrief} debrief
 * @param {(line: Line) => Child[]} [tool] Beside each line.
 */
export function replayDetails(replay, debrief, tool) {
  return [
    sideStory(debrief, replay.time, (time) => replay.seek(time)),
    h("h3", { key: "feelings" }, "How they felt"),
    timeline(replay, debrief),
    h("h3", { key: "speakers" }, "Who spoke"),
    speakers(debrief),
    h("h3", { key: "script" }, "What was said"),
    script(replay, debrief, tool),
  ];
}

/**
 * @param {Replay} replay
 * @param {string} name
 * @param {(line: Line) => Child[]} [tool] Beside each line.
 */
export function replayPane(replay, name, tool) {
  const { debrief } = replay;
  const below = debrief ? [transport(replay, debrief), ...replayDetails(replay, debrief, tool)] : [];
  return [...replayStage(replay, `The replay of ${name}`), ...below];
}
