// Giving someone an emotion or a line, to see what the others do.
import { button, form, menu } from "../../shared/controls.js";
import { element, h } from "../../shared/dom.js";
import { castOptions, emotionMenu } from "../forms/controls.js";
import { called } from "../words.js";
import { happening, mask, stimulus, strengthMenu } from "./trial_forms.js";

/** @import { Selection, Studio, Unaddressed } from "../types.js" */

/** @type {[Selection["trial"], string][]} */
const TRIALS = [
  ["feeling", "a feeling or a line"],
  ["happening", "an event"],
  ["mask", "a mask"],
  ["stimulus", "a shock in one place"],
];

/**
 * @param {Studio} studio
 * @param {boolean} playing Whether the script is.
 */
export function trialPanel(studio, playing) {
  const { scene, selection, select, ask } = studio;
  const trial = scene.cast.length ? selection.trial : "stimulus";
  const subject = () => /** @type {HTMLSelectElement} */ (element("subject")).value;
  const send = (/** @type {Unaddressed} */ event) => ask({ do: "try", event: { character: subject(), ...event } });
  const options = (/** @type {[string, string][]} */ all) =>
    all.map(([value, text]) => h("option", { key: value, value }, text));
  return [
    h(
      "div.row",
      {},
      h("h2", {}, "Try"),
      menu(
        trial,
        TRIALS.filter(([name]) => scene.cast.length || name === trial),
        (name) => select({ trial: /** @type {Selection["trial"]} */ (name) }),
        { id: "kind-of-trial", "aria-label": "What to try" },
      ),
      scene.values.scenario &&
        !scene.script &&
        button(
          scene.rehearsing ? "Stop the AI actor" : "Let the AI actor play",
          () => ask({ do: scene.rehearsing ? "calm" : "rehearse" }),
          {
            key: "rehearse",
            class: "quiet",
          },
        ),
      scene.script &&
        button(playing ? "Stop the script" : "Play the script", () => ask({ do: playing ? "calm" : "play" }), {
          key: "script",
          class: "quiet",
        }),
      button("Calm everyone", () => ask({ do: "calm" }), { class: "quiet" }),
    ),
    trial === "stimulus"
      ? stimulus(studio)
      : h(
          "div.prompts",
          { key: "prompts" },
          h("select", { id: "subject", "aria-label": "Whom to try it on" }, options(castOptions(scene))),
          trial === "happening" && happening(studio, subject),
          trial === "mask" && mask(studio, send),
          trial === "feeling" &&
            form(
              "form.row",
              ({ emotion, intensity }) => send({ type: "emotion", emotion, intensity: Number(intensity) }),
              h("span.verb", {}, "feels"),
              emotionMenu(scene, { name: "emotion", class: "wide", "aria-label": "Emotion to try" }),
              strengthMenu(),
              h("button", {}, "Feel it"),
            ),
          trial === "feeling" &&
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
