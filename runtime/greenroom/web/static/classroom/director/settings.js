// The open class's scenario and settings, and every class that is kept.
import { button, menu, toggle } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { complain, confirmFirst, redraw } from "../screen.js";
import { count, face, paragraphs, story, title } from "../widgets.js";
import { openAlerts } from "./alerts.js";

/** @import { Director } from "../types.js" */

const KEPT_DAYS = [1, 7, 30, 90, 365];
const MEDIA = "image/png,image/jpeg,image/gif,image/webp,video/mp4,video/quicktime,video/webm";
let uploading = false;

/**
 * @param {Director} director
 * @param {HTMLInputElement} input
 */
async function upload({ connection, lesson }, input) {
  const body = input.files?.[0];
  if (!body) return;
  uploading = true;
  complain("");
  try {
    const headers = { "Greenroom-Token": connection.token };
    const response = await fetch(`classes/${lesson.id}/media`, { method: "POST", headers, body });
    if (!response.ok) complain((await response.json()).message);
  } catch {
    complain(`${body.name} could not be sent. Check the connection and the file's size, and try again.`);
  }
  [uploading, input.value] = [false, ""];
  redraw();
}

/** @param {Director} director */
function scenarioCard(director) {
  const { lesson, state, connection } = director;
  const { scenario } = lesson;
  const file = h("input", { type: "file", accept: MEDIA, onchange: (event) => upload(director, event.target) });
  const cards = scenario.roles.map(({ name, description, card, look, bit_part }) =>
    h(
      "li",
      {},
      face(state.palettes, look),
      h(
        "div",
        {},
        h("p", {}, h("b", {}, name), bit_part && " (bit part)", ". ", description),
        h("div.soft", {}, paragraphs(card)),
      ),
    ),
  );
  return h(
    "section.card",
    { key: "scenario" },
    h("h2", {}, scenario.title),
    scenario.notes &&
      h("div.aside", { key: "notes" }, h("p.eyebrow", {}, "Before you start"), paragraphs(scenario.notes)),
    h("div.stack", { key: "story" }, story(scenario)),
    h("label.field", {}, "Your own introduction: a picture or video that pupils see with the story", file),
    h(
      "div.row",
      { key: "media" },
      h("span.soft", { role: "status" }, uploading && "Sending…"),
      scenario.media &&
        button("Remove the introduction", () => connection.ask("settings", { media: null }), { class: "small" }),
    ),
    h("h3", {}, "Role cards"),
    h("ul.people", {}, cards),
  );
}

/** @param {Director["state"]["classes"][number]} kept */
function particulars({ title: played, created }) {
  return `${played}, ${new Date(1000 * created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`;
}

/**
 * @param {Director["connection"]} connection
 * @param {Director["state"]} state
 * @param {number} id
 */
function erase(connection, state, id) {
  const kept = state.classes.find((each) => each.id === id);
  if (!kept) return;
  const urgent = openAlerts(state).filter((alert) => alert.class === id && alert.pressing).length;
  const consequence = [
    `This is the class that played ${particulars(kept)}.`,
    urgent && `It has ${count(urgent, "urgent alert")} that you have not dismissed.`,
    "Its lines, alerts, replays and your introduction are deleted for good. Export anything that you need first.",
  ];
  confirmFirst(`Delete ${kept.name}?`, consequence.filter(Boolean).join(" "), "Delete for good", () =>
    connection.ask("delete", { class: id }),
  );
}

/** @param {Director} director */
function dataCard({ state, lesson, connection }) {
  const keep = (/** @type {number} */ days) => connection.ask("settings", { retention_days: days });
  const choose = (/** @type {string} */ value) => {
    const days = Number(value);
    const old = state.classes.filter(({ created }) => days && Date.now() / 1000 - created > days * 86400).length;
    if (!old) return keep(days);
    const consequence = `Up to ${old} of your classes are older than that, and will be deleted for good.`;
    return confirmFirst(`Keep classes for ${count(days, "day")}?`, consequence, "Delete older classes", () =>
      keep(days),
    );
  };
  /** @type {[string, string][]} */
  const periods = [...new Set([...KEPT_DAYS, state.retention_days])]
    .filter(Boolean)
    .map((days) => [String(days), count(days, "day")]);
  return h(
    "section.card",
    { key: "data" },
    h("h2", {}, "Pupils' data"),
    h("label.field", {}, "Keep classes for", menu(String(state.retention_days), [...periods, ["0", "Ever"]], choose)),
    h(
      "div.row",
      {},
      button("Delete this class", () => erase(connection, state, lesson.id), { class: "danger" }),
    ),
  );
}

/**
 * @param {Director["connection"]} connection
 * @param {Director["state"]} state
 */
export function keptClasses(connection, state) {
  const classes = state.classes.map((kept) => {
    const { id, name } = kept;
    const remove = button("Delete", () => erase(connection, state, id), {
      class: "small quiet",
      "aria-label": `Delete ${name}`,
    });
    const open = button("Open", () => connection.ask("open", { class: id }), {
      class: "small",
      "aria-label": `Open ${name}`,
    });
    return h(
      "li.row.spread.nowrap",
      { key: id },
      h("div.gap", {}, h("b", {}, name), h("p.soft", {}, particulars(kept))),
      id === state.class?.id ? h("span.tag", {}, "this one") : [open, remove],
    );
  });
  const list = [h("h2", {}, "Your classes"), h("ul.stack", {}, classes)];
  return classes.length > 0 && h("section.card", { key: "classes" }, list);
}

/** @param {Director} director */
export function settings(director) {
  const { state, lesson, connection } = director;
  return [
    title(lesson.name),
    h(
      "div.briefing",
      {},
      scenarioCard(director),
      h(
        "div.stack",
        {},
        h(
          "section.card",
          { key: "class" },
          h("h2", {}, "This class"),
          toggle("Lock the class", lesson.locked, (locked) => connection.ask("settings", { locked })),
          h("small", {}, "Nobody new can join. Pupils who are in can still come back."),
          toggle("Hostile responses", lesson.hostile, (hostile) => connection.ask("settings", { hostile })),
          h("small", {}, "Turn this off, and avatars do not gloat, threaten, loom, push or shut anyone out."),
          toggle("Touch", lesson.touch, (touch) => connection.ask("settings", { touch })),
          h(
            "small",
            {},
            "Turn this on, and avatars may hug, high-five or comfort with a hand, and push if they are hostile.",
          ),
        ),
        dataCard(director),
        keptClasses(connection, state),
      ),
    ),
  ];
}
