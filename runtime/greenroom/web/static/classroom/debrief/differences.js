// What came out differently in a replay that has changes.
import { h } from "../../shared/dom.js";
import { withArticle } from "../../shared/words.js";
import { feeling } from "../widgets.js";
import { timeButton } from "./charts.js";
import { deedSentence, lasting, lineWords, listed, nameOf, pairWords } from "./wording.js";

/** @import { Debrief, Differences } from "../types.js" */

const FEELINGS_OF_A_ROLE = 2;
const DEEDS_OF_A_ROLE = 2;
const CAVEAT =
  "The words stay the same, and the avatars work out the rest. Would real people have answered differently?";

/**
 * Its changes as a question, or nothing if it has none.
 * @param {Debrief} debrief
 */
export function whatIf(debrief) {
  const { everyone, pairs = [], lines = [] } = debrief.differences ?? {};
  const changes = [
    everyone ? `everyone is ${withArticle(everyone)}` : "",
    ...pairs.map((pair) => pairWords(debrief, pair)),
    ...lines.map((change) => lineWords(debrief, change)),
  ].filter(Boolean);
  return changes.length ? `What if ${changes.join(", and ")}?` : "";
}

/**
 * @param {Debrief} debrief
 * @param {Differences} differences
 * @param {string} role
 */
function findingsOf(debrief, { feelings, deeds }, role) {
  const name = nameOf(debrief, role);
  const [felt, done] = [feelings.filter((each) => each.role === role), deeds.filter((each) => each.role === role)];
  return [
    ...felt.slice(0, FEELINGS_OF_A_ROLE).map(({ was, now, seconds, time }) => ({
      time,
      words: `${name} was ${feeling(now)} instead of ${feeling(was)}, for ${lasting(seconds)}.`,
    })),
    ...done.slice(0, DEEDS_OF_A_ROLE).map((deed) => ({ time: deed.time, words: deedSentence(debrief, deed) })),
  ];
}

/**
 * @param {Debrief} debrief
 * @param {(time: number) => void} [seek] Without it there are no buttons.
 */
export function differences(debrief, seek) {
  const found = debrief.differences;
  if (!found) return null;
  const rows = debrief.timeline.map(({ role, name }) => ({ name, findings: findingsOf(debrief, found, role) }));
  const same = rows.filter(({ findings }) => !findings.length).map(({ name }) => name);
  const items = rows
    .flatMap(({ findings }) => findings)
    .sort((one, other) => one.time - other.time)
    .map(({ time, words }) => h("li", {}, timeButton(time, seek), h("p", {}, words)));
  const rest = items.length
    ? same.length > 0 && `Nothing changed for ${listed(same)}.`
    : "Nobody showed a different feeling, or did anything new.";
  return h(
    "section.differences",
    { key: "differences", "aria-label": "What came out differently" },
    h("h3", {}, "What came out differently"),
    items.length > 0 && h("ul.findings", {}, items),
    rest && h("p", { key: "rest" }, rest),
    h("p.soft", { key: "caveat" }, CAVEAT),
  );
}
