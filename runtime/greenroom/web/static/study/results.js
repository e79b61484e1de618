// The researcher's page: who has taken part, what they answered, and the files to download.
import { complain, confirmFirst, present, redraw } from "../classroom/screen.js";
import { recall, remember, takeFromAddress } from "../classroom/storage.js";
import { brand, count, title, unseen } from "../classroom/widgets.js";
import { button, toggle } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import "../shared/double_clicks.js";
import { capital, spaced } from "../shared/words.js";
import { confusionCard, measureCard, scrolling } from "./plots.js";
import { fetchBlob, fetchJson, offlineNotice, Refusal } from "./requests.js";

/**
 * @import { Child } from "../shared/dom.js"
 * @import { Comments, Measure, Person, Report } from "./messages.js"
 */

const FILES = {
  answers: "A row for each answer, with nobody left out",
  participants: "A row for each person, with their recruiting ID",
  estimates: "The means and intervals below",
  confusions: "What was chosen for each right answer",
  columns: "What every column means",
};
const LISTED_PEOPLE = 20;

/** @type {Report | undefined} */
let report;
let [token, search, leavesOutFailed, isRefused, latest] = ["", "", false, false, 0];

function query() {
  return leavesOutFailed ? "?failed=out" : "";
}

async function refresh() {
  const mine = ++latest;
  try {
    const fetched = await fetchJson(`results/report${query()}`, token);
    if (mine === latest) [report, isRefused] = [fetched, false];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (mine === latest) [report, isRefused] = [undefined, true];
  }
  redraw();
}

function takeLink() {
  token = takeFromAddress("token") ?? recall("sessionStorage", "researcher") ?? "";
  remember("sessionStorage", "researcher", token);
  refresh();
}

/** @param {string} name */
async function download(name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await fetchBlob(`results/${name}.csv${query()}`, token));
  link.download = `${report?.is_pilot ? "pilot-" : ""}${name}.csv`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** @param {Error} error */
function tell(error) {
  complain(error.message);
}

/**
 * @param {string} label
 * @param {Child[]} headings
 * @param {Child[][]} rows
 */
function table(label, headings, rows) {
  const head = h("tr", {}, ...headings.map((each) => h("th", { scope: "col" }, each)));
  const body = rows.map(([first, ...rest]) =>
    h("tr", { key: String(first) }, h("th", { scope: "row" }, first), ...rest.map((each) => h("td", {}, each))),
  );
  return scrolling(label, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

/** @param {Report} shown */
function groups({ groups: all, between, full_set, median_minutes }) {
  const headings = [between.join(", ") || "Group", "Finished", "Failed a check", "Under way", "Left", "Withdrew"];
  const rows = all.map((each) => [
    each.group.join(", ") || "Everyone",
    ...[each.finished, each.failed, each.under_way, each.left, each.withdrawn].map(String),
  ]);
  const time = median_minutes === null ? "" : ` The median time to finish is ${median_minutes.toFixed(1)} minutes.`;
  const balance = `It takes ${count(full_set, "participant")} to fill every group, rotation and order once.`;
  const note = h("p.soft", {}, (full_set > 1 ? balance : "") + time);
  return h("section.card", {}, h("h2", {}, "Groups"), table("Groups", headings, rows), note);
}

function files() {
  const items = Object.entries(FILES).map(([name, words]) =>
    h(
      "li.row.nowrap",
      {},
      button(`${name}.csv`, () => download(name).catch(tell)),
      h("span.soft", {}, words),
    ),
  );
  return h("section.card", {}, h("h2", {}, "Download"), h("ul.stack.files", {}, items));
}

/** @param {Person} person */
function withdrawal({ participant, status }) {
  const withdraw = () => fetchJson("results/withdraw", token, { participant }).then(refresh, tell);
  const consequence = "Their answers and their recruiting ID will be deleted. This cannot be undone.";
  const ask = () => confirmFirst(`Withdraw participant ${participant}?`, consequence, "Withdraw and delete", withdraw);
  const properties = { class: "danger small", "aria-label": `Withdraw participant ${participant}` };
  return status !== "withdrawn" && button("Withdraw", ask, properties);
}

/** @param {Report} shown */
function people({ people: all }) {
  const wanted = search.trim().toLowerCase();
  const found = all.filter((each) => `${each.recruit_id ?? ""} ${each.reference}`.toLowerCase().includes(wanted));
  const rows = found
    .slice(-LISTED_PEOPLE)
    .reverse()
    .map((each) => [
      String(each.participant),
      each.recruit_id,
      each.reference,
      capital(spaced(each.status)),
      String(each.failed_checks),
      each.minutes.toFixed(1),
      withdrawal(each),
    ]);
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
    search = target.value;
    redraw();
  };
  const headings = ["Number", "Recruiting ID", "Reference", "Status", "Failed checks", "Minutes", unseen("Action")];
  return h(
    "section.card",
    { key: "people" },
    h("h2", {}, "Participants"),
    h("label.field", {}, "Find an ID or a reference", h("input", { type: "search", oninput })),
    table("Participants", headings, rows),
    found.length > rows.length && h("p.soft", {}, `These are the latest ${rows.length} of ${found.length}.`),
  );
}

/** @param {Comments} comments */
function commentCard({ text, count: all, latest: shown }) {
  const items = shown.map(([who, words]) =>
    h("li", {}, h("small", {}, `Participant ${who}`), h("blockquote", { dir: "auto" }, words)),
  );
  const summary = h(
    "summary",
    {},
    shown.length < all ? `The latest ${shown.length} of ${all} answers` : count(all, "answer"),
  );
  return h("section.card", {}, h("h3", { dir: "auto" }, text), h("details", {}, summary, h("ul.stack", {}, items)));
}

/** @param {Report} shown */
function estimates(shown) {
  const failed = shown.groups.reduce((sum, each) => sum + each.failed, 0);
  const choose = (/** @type {boolean} */ checked) => {
    leavesOutFailed = checked;
    refresh();
  };
  const cards = (/** @type {Measure} */ measure) => [
    measureCard(measure),
    ...shown.confusions.filter(({ question }) => question === measure.name).map(confusionCard),
  ];
  const basis =
    `These rest on ${count(shown.counted, "participant")} who finished, and leave out practice. Each person counts once ` +
    "in each row, by the mean of their answers. Small dots are people. The intervals are not corrected for their number.";
  const automated = `${shown.automated} of them used a browser that a program was driving, so those answers may be no person's.`;
  return h(
    "section.stack",
    { key: "estimates" },
    h("h2", {}, "Results"),
    h("p", {}, shown.counted ? basis : "There are no results until someone who counts has finished."),
    shown.automated > 0 && h("p.notice", { key: "automated" }, automated),
    failed > 0 && toggle(`Leave out the ${failed} who failed an attention check`, leavesOutFailed, choose),
    shown.counted > 0 && [
      ...shown.measures.filter((each) => each.comparisons.length).flatMap(cards),
      ...shown.comments.map(commentCard),
    ],
  );
}

present(() => {
  const header = [brand(), h("span.gap"), report && button("Refresh", refresh)];
  const pilot = report?.is_pilot && h("p.notice", { key: "pilot" }, "This is a pilot. Its answers are kept apart.");
  const frame = { title: "Results – Greenroom", header, notices: [offlineNotice(), pilot] };
  if (isRefused) {
    const advice = h("p", {}, "Open the whole of the researcher's private link, as greenroom study last printed it.");
    return { ...frame, name: "refused", main: [title("This link does not work"), advice] };
  }
  if (!report) return { ...frame, name: "loading", main: [title("Loading…")] };
  const intro = h("div.intro", {}, title(report.title, { dir: "auto" }), h("p.soft", {}, `${capital(report.design)}.`));
  const top = h("div.briefing", {}, groups(report), files());
  return { ...frame, name: "results", main: [intro, top, estimates(report), people(report)] };
});
addEventListener("hashchange", takeLink);
takeLink();
