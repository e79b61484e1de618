// The file's name and state, undo and save, and what needs the author's attention.
import { button } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { capital } from "../shared/words.js";
import { called } from "./words.js";

/**
 * @import { Answer, File } from "./messages.js"
 * @import { Request, Studio } from "./types.js"
 * @typedef {Answer & { request?: Request }} Refused An upload has no request.
 */

const RESTORED = "The edits that were unsaved when the studio stopped have been brought back. They are still unsaved.";
const LOST = "The studio was started again without the edits that were unsaved here. This is the file as last saved.";

/** @param {Studio} studio */
export function toolbar({ scene: { file, settings }, ask }) {
  const state = file.dirty ? "Unsaved changes" : file.builtIn ? "Built in" : "Saved";
  // Not `disabled`, which would drop the keyboard's focus when the last step is undone.
  const command = (/** @type {"undo" | "redo"} */ name, /** @type {boolean} */ able, /** @type {string} */ title) =>
    button(capital(name), () => able && ask({ do: name }), { title, "aria-disabled": !able, "data-repeats": "" });
  return [
    h("h1", {}, h("bdi", {}, settings.title || "Untitled scene")),
    h("span.file", { title: file.path }, file.name),
    h("span.state", { role: "status", class: file.dirty ? "dirty" : null }, state),
    command("undo", file.canUndo, "Ctrl+Z"),
    command("redo", file.canRedo, "Ctrl+Shift+Z"),
    button(file.builtIn ? "Save a copy" : "Save", () => ask({ do: "save" }), { class: "primary", title: "Ctrl+S" }),
  ];
}

/**
 * What the author is told about the file until they dismiss it.
 * @param {File} file
 */
export function fileNotes({ copyNote, restored, recoveryFault }) {
  return [copyNote, restored && RESTORED, recoveryFault].flatMap((note) => note || []);
}

/**
 * @param {Studio} studio
 * @param {{ connected: boolean, editsLost: boolean, refused: Refused | null, notes: string[] }} news
 * @param {() => void} dismiss
 */
export function notices({ scene: { file, script }, ask, edit }, { connected, editsLost, refused, notes }, dismiss) {
  if (!connected) return [h("div.notice", {}, h("p", {}, "The studio is not answering. Is it still running?"))];
  const asked = refused?.script ? refused.request?.edit : null;
  const change = asked?.type === "remove" || asked?.type === "rename" ? asked : null;
  const reason = change
    ? `The script still names ${called(change.character)}. Change it first, or stop using it; its file is kept.`
    : `Not done: ${refused?.refusal}.`;
  return [
    file.conflict &&
      h(
        "div.notice",
        { key: "conflict" },
        h("p", {}, file.conflict),
        file.gone
          ? button("Save it again", () => ask({ do: "save" }))
          : [
              button("Reload it", () => ask({ do: "reload" })),
              !file.builtIn && button("Overwrite it", () => ask({ do: "overwrite" })),
              button("Save mine as a copy", () => ask({ do: "copy" })),
            ],
      ),
    editsLost && h("div.notice", { key: "lost" }, h("p", {}, LOST), button("OK", dismiss)),
    ...notes.map((note) =>
      h(
        "div.notice",
        { key: note, class: note !== file.recoveryFault && "news" },
        h("p", {}, note),
        note === RESTORED && button("Discard them", () => ask({ do: "reload" })),
        button("OK", dismiss),
      ),
    ),
    refused &&
      h(
        "div.notice",
        { key: "refusal" },
        h("p", {}, reason, change && h("small", {}, capital(refused.refusal ?? ""))),
        change?.type === "rename" &&
          !file.builtIn &&
          script?.endsWith(".jsonl") &&
          button("Rename them in a copy of the script", () => edit({ ...change, copy_script: true })),
        change &&
          button(`${capital(change.type)}, and stop using the script`, () => edit({ ...change, detach_script: true })),
        button("Dismiss", dismiss),
      ),
  ];
}
