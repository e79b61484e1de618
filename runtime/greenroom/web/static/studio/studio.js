// The studio's page. The server holds the document, and this draws what it last sent.

import { tabs } from "../shared/controls.js";
import { draw, element, release } from "../shared/dom.js";
import { mountViewer } from "../viewer/viewer.js";
import { connect, upload } from "./connection.js";
import { castPanel } from "./panels/cast_panel.js";
import { characterPanel } from "./panels/character_panel.js";
import { crowdPanel } from "./panels/crowd_panel.js";
import { relationshipPanel } from "./panels/relationship_panel.js";
import { scenarioPanel } from "./panels/scenario_panel.js";
import { scenePanel } from "./panels/scene_panel.js";
import { drawCharts } from "./preview/charts.js";
import { trialPanel } from "./preview/trial_panel.js";
import { fileNotes, notices, toolbar } from "./toolbar.js";

/**
 * @import { Answer, Greeting, Overview } from "./messages.js"
 * @import { Edit, Request, Sample, Selection, Studio } from "./types.js"
 */

const OUTDATED = { refusal: "what you changed is no longer there", script: false };
const PANELS = {
  relationship: relationshipPanel,
  character: characterPanel,
  scene: scenePanel,
  scenario: scenarioPanel,
  crowd: crowdPanel,
};

/** @type {Overview | null} */
let scene = null;
/** @type {Greeting | null} */
let choices = null;
/** @type {import("./toolbar.js").Refused | null} */
let refused = null;
/** @type {Sample[]} */
let samples = [];
/** @type {Selection} */
const selection = {
  panel: "relationship",
  character: "",
  to: "",
  weights: "sliders",
  aspect: "feelings",
  trial: "feeling",
  cell: ["joy", "joy"],
};
/** @type {Set<string>} The notes that have been dismissed. */
const noted = new Set();
/** Whether the command was started again while edits were unsaved, and has yet to show what it holds. */
let restartedDirty = false;
let editsLost = false;
/** @type {string | null} */
let uploading = null;
let connected = false;
let chartsDue = false;
let tallness = 1;

const graphSizes = new ResizeObserver(([{ contentRect }]) => {
  const now = contentRect.height / (contentRect.width || 1);
  if (now === tallness) return;
  tallness = now;
  requestAnimationFrame(render);
});

const connection = connect((message) => {
  const wasPlaying = isPlaying();
  if (message.type === "choices" && message.run !== choices?.run) restartedDirty = Boolean(scene?.file.dirty);
  if (message.type === "overview" && restartedDirty) [editsLost, restartedDirty] = [!message.file.dirty, false];
  if (message.type === "choices") [choices, samples] = [message, []];
  if (message.type === "overview" && !scene) selection.panel = firstPanel(message);
  if (message.type === "overview" && scene) followRenaming(scene, message);
  if (message.type === "overview") [scene, connected] = [message, true];
  if (message.type === "closed") connected = false;
  if (message.type === "samples") chart(message.samples);
  if (message.type !== "samples" || isPlaying() !== wasPlaying) render();
});
mountViewer(element("preview"), { base: "./" });

addEventListener("beforeunload", (event) => {
  if (scene?.file.dirty || connection.isBusy() || uploading || isHalfTyped(document.querySelector("#editor :focus")))
    event.preventDefault();
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") dismiss();
  if (!(event.ctrlKey || event.metaKey) || event.altKey) return;
  /** @type {Record<string, Request["do"] | undefined>} */
  const commands = { s: "save", y: "redo", z: event.shiftKey ? "redo" : "undo" };
  const command = commands[event.key.toLowerCase()];
  const { target } = event;
  // Text that is still being typed has the browser's own undo.
  if (!command || (command !== "save" && isHalfTyped(target))) return;
  event.preventDefault();
  if (isTyped(target) && command === "save") {
    target.blur(); // This hands over what has been typed.
    target.focus();
  }
  ask({ do: command });
});

/**
 * @param {EventTarget | null} field
 * @returns {field is HTMLInputElement | HTMLTextAreaElement}
 */
function isTyped(field) {
  return (
    field instanceof HTMLTextAreaElement ||
    (field instanceof HTMLInputElement && ["text", "number"].includes(field.type))
  );
}

/** @param {EventTarget | null} field */
function isHalfTyped(field) {
  return isTyped(field) && field.type !== "number" && field.value !== field.defaultValue;
}

/** @param {Overview} overview */
function firstPanel({ values, cast }) {
  return values.scenario ? "scenario" : values.crowd && cast.length < 2 ? "crowd" : "relationship";
}

/** @type {Studio["upload"]} */
async function send(file, about) {
  if (uploading) return;
  uploading = file.name;
  render();
  const refusal = await upload(file, about);
  [uploading, refused] = [null, refusal ? { refusal, script: false } : null];
  render();
}

function isPlaying() {
  return samples.at(-1)?.playing ?? false;
}

/**
 * @param {Request} request
 * @param {(latest: Overview) => Edit | null} [editFrom] Makes its edit when its turn comes.
 * @returns {Promise<Answer>}
 */
async function ask(request, editFrom) {
  const sender = document.activeElement;
  const build = () => {
    if (!editFrom) return request;
    const edit = scene && editFrom(scene);
    return edit ? Object.assign(request, { edit }) : OUTDATED;
  };
  const answer = await connection.ask(build, request.gesture ?? undefined);
  const isSave = request.do === "save";
  // A conflict has its own notice, and a save does not hide the refusal of text that it has just handed over.
  if (answer.refusal && !(isSave && scene?.file.conflict && !scene.file.builtIn)) refused = { ...answer, request };
  else if (!isSave || refused?.request?.do === "save") refused = null;
  // Refused text stays in its field to be corrected, and so does whatever is being typed in another.
  const field = document.activeElement;
  if (!connection.isBusy() && !(isTyped(field) && (answer.refusal || field !== sender))) release();
  render();
  return answer;
}

function dismiss() {
  refused = null;
  editsLost = false;
  for (const note of scene ? fileNotes(scene.file) : []) noted.add(note);
  render();
}

/** @param {Sample[]} latest */
function chart(latest) {
  const since = (latest.at(-1)?.time ?? 0) - (choices?.chartSeconds ?? 0);
  samples = [...samples, ...latest].filter(({ time }) => time >= since);
  if (chartsDue) return;
  chartsDue = true;
  requestAnimationFrame(() => {
    chartsDue = false;
    if (scene && choices) drawCharts(element("lanes"), scene, samples, choices.chartSeconds);
  });
}

/**
 * @param {Overview} before
 * @param {Overview} after
 */
function followRenaming(before, after) {
  if (before.cast.length !== after.cast.length) return;
  for (const key of /** @type {const} */ (["character", "to"])) {
    if (after.cast.some(({ name }) => name === selection[key])) continue;
    selection[key] = after.cast[before.cast.findIndex(({ name }) => name === selection[key])]?.name ?? "";
  }
}

/** @param {Overview} overview */
function keepSelectionIn({ cast, pairs, emotions }) {
  const names = cast.map(({ name }) => name);
  if (!names.includes(selection.character)) selection.character = pairs[0]?.character ?? names[0] ?? "";
  const others = names.filter((name) => name !== selection.character);
  if (!others.includes(selection.to)) {
    selection.to = pairs.find(({ character }) => character === selection.character)?.to ?? others[0] ?? "";
  }
  if (!selection.cell.every((each) => emotions.some(({ label }) => label === each))) selection.cell = ["joy", "joy"];
}

function render() {
  if (!scene || !choices) return;
  keepSelectionIn(scene);
  /** @type {Studio} */
  const studio = {
    scene,
    choices,
    selection,
    ask,
    upload: send,
    uploading,
    edit: (edit, gesture) =>
      ask({ do: "edit", ...(gesture && { gesture }) }, typeof edit === "function" ? edit : () => edit),
    select(change) {
      Object.assign(selection, change);
      release();
      render();
    },
  };
  /** @type {[Selection["panel"], string][]} */
  const panels = [
    ["relationship", "Relationship"],
    ["character", "Character"],
    ["scene", "Scene"],
    ["scenario", "Scenario"],
    ["crowd", "Crowd"],
  ];
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const region = focused?.closest("section") ?? element("editor");
  const list = document.querySelector("#editor .scroll");
  const room = list?.clientHeight ?? 0;
  const notes = fileNotes(scene.file).filter((note) => !noted.has(note));
  document.title = `${scene.file.dirty ? "• " : ""}${scene.file.name} – Greenroom Studio`;
  draw(element("toolbar"), toolbar(studio));
  draw(element("notices"), notices(studio, { connected, editsLost, refused, notes }, dismiss));
  draw(element("cast"), castPanel(studio, tallness));
  graphSizes.observe(element("drawing"));
  const open = PANELS[selection.panel](studio);
  draw(
    element("editor"),
    tabs("panels", panels, selection.panel, (panel) => studio.select({ panel }), open),
  );
  draw(element("span"), [`last ${choices.chartSeconds} s`]);
  draw(element("trial"), trialPanel(studio, isPlaying()));
  // An element loses the keyboard's focus when it is moved or removed.
  if (document.activeElement !== focused) (focused?.isConnected ? focused : region).focus({ preventScroll: true });
  // A warning takes its room from the list, which may hide what is being changed.
  if (list && list.clientHeight < room) {
    const inUse = list.querySelector('.weight:focus-within, :focus, td[aria-selected="true"]');
    inUse?.scrollIntoView({ block: "nearest" });
  }
}
