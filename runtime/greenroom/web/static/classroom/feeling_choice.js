// The dialog in which an emotion is chosen for a line.
import { button } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { capital } from "../shared/words.js";
import { openDialog } from "./screen.js";
import { feeling } from "./widgets.js";

/** @import { EmotionChoice, Line } from "./messages.js" */

/**
 * @param {string} title
 * @param {Line} line
 * @param {EmotionChoice[]} emotions
 * @param {(emotion: string) => unknown} choose
 */
export function chooseFeeling(title, line, emotions, choose) {
  const all = [{ emotion: "neutral", family: "neutral" }, ...emotions.filter((each) => each.emotion !== "neutral")];
  const rows = [...new Set(all.map(({ family }) => family))].map((family) => {
    const choices = all
      .filter((each) => each.family === family)
      .map(({ emotion }) => {
        const now = emotion === line.emotion;
        return button(feeling(emotion), () => choose(emotion), {
          class: "feeling",
          "aria-pressed": now,
          "data-focus": now && "",
        });
      });
    return h("div.options", { role: "group", "aria-label": capital(family), "data-family": family }, choices);
  });
  openDialog({ title, body: () => [h("blockquote", { dir: "auto" }, line.text), ...rows] });
}
