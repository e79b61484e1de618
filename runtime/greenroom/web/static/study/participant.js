// A participant's way through a study: consent, instructions, the trials and the end.
import { closeDialog, complain, confirmFirst, openDialog, present, redraw } from "../classroom/screen.js";
import { recall, remember } from "../classroom/storage.js";
import { paragraphs, title } from "../classroom/widgets.js";
import { button } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import "../shared/double_clicks.js";
import { Draft } from "./draft.js";
import { fetchBlob, fetchJson, offlineNotice, Refusal } from "./requests.js";
import { consent, declined, ending, withdrawn } from "./text_screens.js";
import { Trial } from "./trial.js";

/**
 * @import { Posted, ShownPage, Standing } from "./messages.js"
 * @import { Loaded } from "./player.js"
 */

const TOKEN_BYTES = 24;

/** @type {Standing | undefined} */
let standing;
/** @type {Trial | undefined} */
let trial;
/** @type {Map<number, Promise<Loaded>>} By page. */
const videos = new Map();
let [token, recruitId] = ["", ""];
let [hasFaultyId, hasDeclined, hasReadInstructions] = [false, false, false];

/**
 * Several people, and several studies, may use one browser.
 * @param {"token" | "draft"} what
 */
function storedAs(what) {
  return `study ${standing?.about.study} ${recruitId} ${what}`;
}

async function begin() {
  const first = /** @type {Standing} */ (await fetchJson("standing", ""));
  const given = new URLSearchParams(location.search).get(first.about.id_parameter)?.trim() ?? "";
  recruitId = new RegExp(`^${first.about.id_pattern}$`).test(given) ? given : "";
  hasFaultyId = given !== recruitId;
  token = recall("localStorage", `study ${first.about.study} ${recruitId} token`) ?? "";
  if (token) await ask("standing");
  else show(first);
}

/**
 * @param {string} path
 * @param {unknown} [body]
 */
async function ask(path, body) {
  try {
    show(await fetchJson(path, token, body));
  } catch (error) {
    await recover(error, path !== "standing");
  }
}

/**
 * The study may have gone on in another window.
 * @param {unknown} error
 */
async function recover(error, asksAgain = true) {
  if (!(error instanceof Refusal)) throw error;
  complain(error.message);
  if (trial) trial.draft.isSent = false;
  if (asksAgain) await ask("standing");
}

/** @param {Standing} next */
function show(next) {
  standing = next;
  if (next.page?.index !== trial?.page.index) {
    trial?.player?.close();
    trial = undefined;
    if (next.page) open(next.page);
    else remember("localStorage", storedAs("draft"), null);
  }
  redraw();
}

/** @param {ShownPage} page */
function open(page) {
  const draft = new Draft(storedAs("draft"), page);
  const video = page.part === "practice" || page.part === "trial" ? load(page.index) : undefined;
  for (const index of videos.keys()) if (index < page.index) videos.delete(index);
  const send = () => {
    /** @type {Posted["answers"]} */
    const answers = { page: page.index, answers: draft.answers, viewing: draft.viewing };
    complain("");
    ask("answers", answers);
  };
  // The next video loads during the questions, and never while this one plays.
  const watched = () => page.next_has_video && load(page.index + 1);
  trial = new Trial(page, draft, video, { send, watched });
  hasReadInstructions ||= page.index > 0 || draft.viewing.reloads !== 0;
  if (draft.isSent) send();
}

/** @param {number} index */
function load(index) {
  if (!videos.has(index)) {
    const began = performance.now();
    const loading = fetchBlob(`videos/${index}`, token).then((blob) => ({
      blob,
      milliseconds: performance.now() - began,
    }));
    loading.catch(async () => {
      videos.delete(index);
      await ask("standing");
      if (trial?.page.index === index) complain("The video could not be loaded. Please reload the page.");
    });
    videos.set(index, loading);
  }
  return videos.get(index);
}

/** @param {string | undefined} typedId */
function join(typedId) {
  const random = Array.from(crypto.getRandomValues(new Uint8Array(TOKEN_BYTES)), (each) =>
    each.toString(16).padStart(2, "0"),
  );
  token ||= recall("localStorage", storedAs("token")) ?? random.join("");
  remember("localStorage", storedAs("token"), token);
  /** @type {Posted["join"]} */
  const request = {
    study: standing?.about.study ?? "",
    recruit_id: typedId ?? recruitId,
    automated: navigator.webdriver,
  };
  complain("");
  ask("join", request);
}

function confirmWithdrawal() {
  trial?.player?.pause();
  const consequence = "All your answers will be deleted, and you will not be able to take part again.";
  confirmFirst("Withdraw from the study?", consequence, "Withdraw and delete", () => ask("withdraw", {}));
}

function showInstructions() {
  trial?.player?.pause();
  const back = h("div.row.end", {}, button("Back to the study", closeDialog, { class: "primary" }));
  openDialog({ title: "Instructions", body: () => [...paragraphs(standing?.about.instructions), back] });
}

function confirmNextPerson() {
  const consequence = "This browser will forget the last participant, who will then need their reference to withdraw.";
  const forget = () => {
    remember("localStorage", storedAs("token"), null);
    location.reload();
  };
  confirmFirst("Start again for another person?", consequence, "Start again", forget, "primary");
}

/** @param {boolean} isDeclined */
function decline(isDeclined) {
  hasDeclined = isDeclined;
  redraw();
}

/** @param {Standing} now */
function body(now) {
  const { about, state } = now;
  const nextPerson = !recruitId && button("Another person's turn", confirmNextPerson, { class: "quiet" });
  if (state === "finished") return ending(now, nextPerson);
  if (state === "withdrawn") return withdrawn(about, nextPerson);
  const asksForId = !recruitId && (about.require_id || hasFaultyId);
  if (!trial)
    return hasDeclined ? declined(() => decline(false)) : consent(about, asksForId, join, () => decline(true));
  if (hasReadInstructions || !about.instructions) return trial.screen(about.text_limit);
  const start = () => {
    hasReadInstructions = true;
    redraw();
  };
  const main = [
    title("Instructions"),
    h("div.card", {}, paragraphs(about.instructions)),
    h("div.row.end", {}, button("Start", start, { class: "primary big" })),
  ];
  return { name: "instructions", heading: "Instructions", main };
}

present(() => {
  const offline = offlineNotice(
    standing?.state === "started" ? "Your answers are safe. Please keep this page open." : "",
  );
  if (!standing) return { name: "loading", title: "Study", header: [], notices: [offline], main: [title("Loading…")] };
  const { name, heading, main } = body(standing);
  const { about, may_withdraw } = standing;
  const header = [
    h("span.brand.gap", { dir: "auto" }, about.is_pilot && h("span.tag", {}, "Pilot"), h("span", {}, about.title)),
    trial && about.instructions && name !== "instructions" && button("Instructions", showInstructions, { key: "read" }),
    may_withdraw && button("Withdraw", confirmWithdrawal, { key: "withdraw" }),
  ];
  return {
    name,
    title: heading === about.title ? heading : `${heading} – ${about.title}`,
    header,
    notices: [offline],
    main,
  };
});

document.addEventListener("visibilitychange", () => {
  if (!document.hidden || !trial) return;
  trial.player?.pause();
  if (trial.draft.isWatched) trial.draft.keep();
});
begin().catch((error) => recover(error, false));
