// Choosing a file: one that the scene has named already, or one to upload.
import { menu } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { field } from "./controls.js";

/**
 * @import { Overview } from "../messages.js"
 * @import { Studio } from "../types.js"
 */

/**
 * @param {Overview} scene
 * @param {string} kind
 * @returns {[string, string][]} The files of that kind that the scene has named since it was opened.
 */
export function fileOptions(scene, kind) {
  return scene.files.filter(([each]) => each === kind).map(([, name]) => [name, name]);
}

/**
 * @param {Studio} studio
 * @param {{ key: "media" | "avatar", character?: string }} about
 * @param {string} label
 * @param {string | null} now
 */
export function fileRow({ scene, choices, edit, upload, uploading }, about, label, now) {
  const endings = choices.endings[about.key] ?? [];
  const onchange = async (/** @type {any} */ { target }) => {
    if (target.files[0]) await upload(target.files[0], about);
    target.value = "";
  };
  const use = (/** @type {string} */ value) => edit({ type: "attach", ...about, value: value || null });
  const chooser = h("input", {
    type: "file",
    accept: endings.join(),
    onchange,
    "aria-label": `Choose a file: ${label}`,
  });
  const advice = scene.file.builtIn
    ? "Save a copy first, so that the file has somewhere to go."
    : `A file ending in ${endings.join(", ")}. It is copied to the scene's folder.`;
  return h(
    "div.upload",
    { key: about.key },
    field(label, menu(now ?? "", [["", "None"], ...fileOptions(scene, about.key)], use)),
    h("label.chooser", {}, chooser, "Choose a file…"),
    h("small", { "aria-live": "polite" }, uploading ? `Reading ${uploading}…` : advice),
  );
}
