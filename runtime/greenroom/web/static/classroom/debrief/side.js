// A replay from one character's side: what was aimed at them, and how they felt.
import { h } from "../../shared/dom.js";
import { feeling } from "../widgets.js";
import { timeButton } from "./charts.js";
import { deedSentence, listed, nameOf } from "./wording.js";

/** @import { Debrief, Side } from "../types.js" */

const AIMS = { to: "to", probably_to: "probably to", about: "probably about" };

/** @param {{ emotion: string, family: string }} shown */
function tag({ emotion, family }) {
  return h("span.feeling", { "data-family": family }, feeling(emotion));
}

/**
 * It goes above the stage, on which that character is not to be seen.
 * @param {Debrief} debrief
 * @param {number} time
 */
export function sideBadge(debrief, time) {
  const row = debrief.timeline.find(({ role }) => role === debrief.side?.role);
  const now = row?.spans.find(({ from, to }) => from <= time && time < to) ?? { emotion: "neutral", family: "neutral" };
  return (
    row && h("p.side-badge", { key: "badge" }, "You are in ", h("bdi", {}, row.name), "'s place, and feel ", tag(now))
  );
}

/**
 * @param {Debrief} debrief
 * @param {Side} side
 */
function moments(debrief, { role, aimed, deeds }) {
  const [name, lines] = [nameOf(debrief, role), new Map(debrief.lines.map((line) => [line.id, line]))];
  const said = aimed.flatMap((each) => {
    const line = lines.get(each.line);
    if (!line) return [];
    const { felt } = each;
    const words = h(
      "p.gap",
      {},
      h("bdi.name", {}, line.name),
      h("small", {}, ` ${AIMS[each.aim]} `, h("bdi", {}, name), ": "),
      h("span.words", { dir: "auto" }, line.text),
      felt && h("span.reaction", {}, h("small", {}, ` ${name} ${felt.still ? "still" : "then"} felt `), tag(felt)),
    );
    return [{ time: line.time, body: words }];
  });
  const done = deeds.map((deed) => ({ time: deed.time, body: h("p.gap.soft", {}, deedSentence(debrief, deed)) }));
  return [...said, ...done].sort((one, other) => one.time - other.time);
}

/**
 * @param {Debrief} debrief
 * @param {number} time
 * @param {(time: number) => void} [seek] Without it there are no buttons.
 */
export function sideStory(debrief, time, seek) {
  const { side } = debrief;
  if (!side) return null;
  const [name, all] = [nameOf(debrief, side.role), moments(debrief, side)];
  const current = all.filter((each) => each.time <= time).at(-1);
  const items = all.map((each) =>
    h("li", { "aria-current": each === current }, timeButton(each.time, seek), each.body),
  );
  const felt = side.feelings.length
    ? `mostly felt ${listed(side.feelings.map((each) => feeling(each.emotion)))}`
    : "stayed calm";
  return h(
    "section.side",
    { key: "side", "aria-label": `From ${name}'s side` },
    h("h3", {}, `What came ${name}'s way`),
    h("p", { key: "felt" }, `${name} ${felt}.`, !side.aimed.length && ` No line seems to have been aimed at ${name}.`),
    items.length > 0 && h("ol.script", { tabindex: seek ? null : 0 }, items),
    h(
      "p.aside",
      { key: "ask" },
      `How would you have felt in ${name}'s place? What would you have wanted someone to do?`,
    ),
  );
}
