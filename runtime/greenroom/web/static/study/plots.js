// Estimates as tables with a plot in each row, so that a screen reader has the same numbers as the eye.
import { count, unseen } from "../classroom/widgets.js";
import { h } from "../shared/dom.js";

/** @import { Comparison, Confusions, Estimate, Interval, Measure } from "./messages.js" */

const SCRIPT_ENDING = /\.jsonl$/;
const SCATTER = 0.618; // Steps of the golden ratio spread the participants' dots evenly up a row.

/**
 * @param {Measure} measure
 * @param {number} value
 */
function figure(measure, value) {
  const digits = measure.max - measure.min > 20 ? 1 : 2;
  const text = measure.statistic === "mean" ? value.toFixed(digits) : `${Math.round(100 * value)}%`;
  return text.replace("-", "−");
}

/**
 * @param {Measure} measure
 * @param {Interval} interval
 */
function figures(measure, { value, low, high }) {
  const range = low === null || high === null ? "no interval" : `${figure(measure, low)} to ${figure(measure, high)}`;
  return [h("strong", {}, figure(measure, value)), " ", h("small", {}, range)];
}

/**
 * @param {Measure} measure
 * @param {Estimate} estimate
 */
function plot({ min, max, chance }, { mean, scores }) {
  const x = (/** @type {number} */ value) => `${(100 * (value - min)) / (max - min)}%`;
  const upright = (/** @type {string} */ name, /** @type {number} */ at) =>
    h(`line.${name}`, { x1: x(at), x2: x(at), y1: 0, y2: "100%" });
  const whisker = mean.low !== null &&
    mean.high !== null && { x1: x(mean.low), x2: x(mean.high), y1: "50%", y2: "50%" };
  return h(
    "svg.plot",
    { "aria-hidden": true },
    [min, (min + max) / 2, max].map((at) => upright("grid", at)),
    chance !== null && upright("chance", chance),
    scores.map((score, index) =>
      h("circle.person", { cx: x(score), cy: `${20 + 60 * ((index * SCATTER) % 1)}%`, r: 2.5 }),
    ),
    whisker && h("line.interval", whisker),
    h("circle.mean", { cx: x(mean.value), cy: "50%", r: 5.5 }),
  );
}

/**
 * @param {Measure} measure
 * @param {Comparison} comparison
 */
function rows(measure, { by, estimates }) {
  const heading = by.length > 0 && h("tr.by", {}, h("th", { colspan: 5, scope: "rowgroup" }, `By ${by.join(" and ")}`));
  const row = (/** @type {Estimate} */ each) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, each.condition.map((value) => value.replace(SCRIPT_ENDING, "")).join(", ") || "All"),
      h("td.picture", {}, plot(measure, each)),
      h("td.estimate", {}, figures(measure, each.mean)),
      h("td.people-count", { "data-unit": each.participants === 1 ? "person" : "people" }, String(each.participants)),
      h("td.difference", {}, each.difference ? figures(measure, each.difference) : null),
    );
  return h("tbody", {}, heading, estimates.map(row));
}

/** @param {Measure} measure */
export function measureCard(measure) {
  const { name, text, statistic, option, min, max, labels, chance, comparisons } = measure;
  const what = { mean: "Mean", accuracy: "Accuracy", share: `Share who chose “${option}”` }[statistic];
  const ends = [min, max].map(
    (end, side) => `${statistic === "mean" ? end : figure(measure, end)} ${labels[side] ?? ""}`,
  );
  const axis = h("span.axis", { "aria-hidden": true }, ...ends.map((end) => h("span", {}, end)));
  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, "Condition"),
    h("th.picture", { scope: "col" }, unseen("Plot"), axis),
    h("th.estimate", { scope: "col" }, "Estimate, 95% CI"),
    h("th.people-count", { scope: "col" }, "People"),
    h("th.difference", { scope: "col" }, "Difference from the first"),
  );
  const note = `${what} of ${name}.${chance === null ? "" : ` The dashed line is chance, ${figure(measure, chance)}.`}`;
  const table = (/** @type {Comparison[]} */ shown) =>
    scrolling(note, h("table.estimates", {}, h("thead", {}, head), ...shown.map((each) => rows(measure, each))));
  const crossed = comparisons.filter(({ by }) => by.length > 1);
  const more =
    crossed.length > 0 && h("details", {}, h("summary", {}, "Every combination of the settings"), table(crossed));
  const main = table(comparisons.filter(({ by }) => by.length <= 1));
  return h("section.card", {}, h("h3", { dir: "auto" }, text), h("p.soft", {}, note), main, more);
}

/** @param {Confusions} confusions */
export function confusionCard({ question, group, options, right_answers, counts }) {
  const heading = `Confusions in ${[question, ...group].join(", ")}`;
  const body = right_answers.map((right, index) => {
    const row = counts[index] ?? [];
    const total = row.reduce((sum, each) => sum + each, 0);
    const cells = row.map((each, column) =>
      h(
        "td",
        { "--share": each / total, class: options[column] === right && "right" },
        `${Math.round((100 * each) / total)}%`,
      ),
    );
    return h("tr", {}, h("th", { scope: "row" }, right, " ", h("small", {}, count(total, "trial"))), cells);
  });
  const head = h("tr", {}, ...["Right answer", ...options].map((each) => h("th", { scope: "col" }, each)));
  const table = h("table.confusions", {}, h("thead", {}, head), h("tbody", {}, body));
  const note = h("p.soft", {}, "Each row shows what people chose when that answer was right.");
  return h("section.card", {}, h("h3", {}, heading), note, scrolling(heading, table));
}

/**
 * A table that is wider than a phone scrolls, by keyboard too.
 * @param {string} label
 * @param {import("../shared/dom.js").Child} table
 */
export function scrolling(label, table) {
  return h("div.scrolling", { tabindex: 0, role: "group", "aria-label": label }, table);
}
