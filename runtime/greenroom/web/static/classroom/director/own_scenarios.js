// Making, editing, sharing and deleting a teacher's own scenarios. The editing itself is done in the studio.
import { button, form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { closeDialog, confirmFirst, openDialog } from "../screen.js";

/**
 * @import { DirectorConnection, Listing } from "../types.js"
 * @typedef {(name: string) => void} Choose Makes a scenario the one that Start runs.
 */

/**
 * @param {DirectorConnection} connection
 * @param {{ scenario?: string, name?: string, keep_lines?: boolean }} request
 * @param {Choose} choose
 */
async function openStudio(connection, request, choose) {
  const answer = await connection.ask("edit", request);
  if (!answer) return;
  choose(answer.scenario);
  // A link, because browsers block a tab that opens after a wait.
  const link = { href: answer.url, target: "_blank", rel: "noopener", "data-focus": "", onclick: closeDialog };
  const body = () => [
    h("p", {}, "The studio opens in a new tab. What you save there appears in this list, for your next class."),
    h("div.row.end", {}, h("a.button.primary", link, "Open the studio")),
  ];
  openDialog({ title: "Ready to edit", body });
}

/**
 * @param {DirectorConnection} connection
 * @param {Listing | undefined} like
 * @param {Choose} choose
 */
function make(connection, like, choose) {
  const start = like ? `a copy of ${like.title}` : "three people in a classroom, with no story";
  const submit = (/** @type {Record<string, string>} */ { name, keep }) =>
    openStudio(connection, { scenario: like?.name, name, keep_lines: Boolean(keep) }, choose);
  const body = () => [
    h("p", {}, `It starts as ${start}. You can change the story, the cast and how they get on.`),
    form(
      "form.stack",
      submit,
      h("label.field", {}, "Name of your scenario", h("input", { name: "name", required: true, "data-focus": "" })),
      like && [
        h(
          "label.toggle",
          {},
          h("input", { type: "checkbox", name: "keep" }),
          "Keep the AI actor's lines for this story",
        ),
        h("small", {}, "Leave this off if you will change the story. The AI actor then uses lines that fit any."),
      ],
      h("div.row.end", {}, h("button.primary", {}, like ? "Make the copy" : "Make it")),
    ),
  ];
  openDialog({ title: "Make your own scenario", body });
}

/**
 * @param {DirectorConnection} connection
 * @param {Listing} scenario
 */
function sharing(connection, { name, title, shared }) {
  const change = () => connection.ask("share_scenario", { scenario: name, shared: !shared });
  const consequence =
    "Every teacher on this server can then play it and copy it, with its notes, pictures and later changes. " +
    "They cannot change yours, or see your classes.";
  const share = () => confirmFirst(`Share ${title}?`, consequence, "Share it", change, "primary");
  return button(shared ? "Stop sharing" : "Share…", shared ? change : share, { class: "small" });
}

/**
 * @param {DirectorConnection} connection
 * @param {Listing} scenario The one that is chosen.
 * @param {Choose} choose
 * @param {boolean} hasColleagues
 */
export function ownScenarioButtons(connection, scenario, choose, hasColleagues) {
  const { name, title, own } = scenario;
  const consequence =
    "Its file, and any pictures or videos that go with it, are deleted for good. Classes keep their lines.";
  const erase = () =>
    confirmFirst(`Delete ${title}?`, consequence, "Delete for good", () =>
      connection.ask("delete_scenario", { scenario: name }),
    );
  const small = { class: "small" };
  return [
    button("Make your own from this one", () => make(connection, scenario, choose), small),
    button("Start a blank one", () => make(connection, undefined, choose), small),
    own && button(`Edit ${title}`, () => openStudio(connection, { scenario: name }, choose), small),
    own && hasColleagues && sharing(connection, scenario),
    own && button("Delete", erase, { class: "small danger", "aria-label": `Delete the scenario ${title}` }),
  ];
}
