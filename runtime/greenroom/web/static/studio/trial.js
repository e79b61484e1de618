// Giving someone an emotion or a line, to see what the others do.
import { button, castOptions, emotionMenu, form } from "./controls.js";
import { element, h } from "./dom.js";
import { called } from "./words.js";

/** @import { Studio } from "./types.js" */

const STRENGTHS = { clearly: 0.7, mildly: 0.35, strongly: 1 };

/**
 * @param {Studio} studio
 * @param {boolean} playing Whether the script is.
 */
export function trialPanel({ scene, ask }, playing) {
  const send = (/** @type {object} */ event) => {
    const character = /** @type {HTMLSelectElement} */ (element("subject")).value;
    return ask({ do: "try", event: { character, ...event } });
  };
  const options = (/** @type {[string, string][]} */ all) =>
    all.map(([value, text]) => h("option", { key: value, value }, text));
  const strengths = Object.entries(STRENGTHS).map(([text, value]) => h("option", { value }, text));
  return [
    h(
      "div.row",
      {},
      h("h2.wide", {}, "Try it"),
      scene.script &&
        button(playing ? "Stop the script" : "Play the script", () => ask({ do: playing ? "calm" : "play" }), {
          key: "script",
          class: "quiet",
        }),
      button("Calm everyone", () => ask({ do: "calm" }), { class: "quiet" }),
    ),
    scene.cast.length > 0 &&
      h(
        "div.prompts",
        { key: "prompts" },
        h("select", { id: "subject", "aria-label": "Whom to try it on" }, options(castOptions(scene))),
        form(
          "form.row",
          ({ emotion, intensity }) => send({ type: "emotion", emotion, intensity: Number(intensity) }),
          h("span.verb", {}, "feels"),
          emotionMenu(scene, { name: "emotion", class: "wide", "aria-label": "Emotion to try" }),
          h("select", { name: "intensity", "aria-label": "How strongly" }, strengths),
          h("button", {}, "Feel it"),
        ),
        form(
          "form.row",
          async ({ text, to }, sent) => {
            if ((await send({ type: "say", text, to: to || null })).refusal) return;
            /** @type {HTMLInputElement} */ (sent.elements.namedItem("text")).value = "";
          },
          h("span.verb", {}, "says"),
          h("input.wide", {
            name: "text",
            required: true,
            placeholder: "Leave me alone!",
            "aria-label": "Line to say",
          }),
          h(
            "select",
            { name: "to", "aria-label": "Said to" },
            options([["", "to all"]]),
            options(scene.cast.map(({ name }) => [name, `to ${called(name)}`])),
          ),
          h("button", {}, "Say it"),
        ),
      ),
  ];
}
