// The four kinds of question. None begins with an answer chosen.
import { unseen } from "../classroom/widgets.js";
import { button } from "../shared/controls.js";
import { element, h } from "../shared/dom.js";

/**
 * @import { ShownQuestion } from "./messages.js"
 * @typedef {string | number | null} Answer
 * @typedef {{ question: ShownQuestion, id: string, answer: Answer, give: (answer: Answer) => void }} Field
 */

const NOT_TEXT = /(?![\n\t])[\p{Cc}\p{Cs}]/gu; // As may come with pasted text. The server refuses them.

/**
 * @param {ShownQuestion} question
 * @param {Answer} answer
 */
export function isMissing(question, answer) {
  return question.required && String(answer ?? "").trim() === "";
}

/**
 * @param {Field} field
 * @param {{ isSent: boolean, showsMissing: boolean, textLimit: number }} state
 */
export function questionCard(field, { isSent, showsMissing, textLimit }) {
  const { question, id, answer, give } = field;
  const missing = showsMissing && isMissing(question, answer);
  const inputs = { scale, slider, choice, text: () => text(field, textLimit) }[question.type](field);
  const clear = () => {
    element(id).focus();
    give(null);
  };
  return h(
    "fieldset.card.question",
    { key: id, id, tabindex: -1, disabled: isSent, "data-missing": missing, "aria-describedby": `${id}-fault` },
    h("legend", { id: `${id}-text`, dir: "auto" }, question.text, !question.required && h("small", {}, " (optional)")),
    inputs,
    !question.required &&
      question.type !== "text" &&
      answer !== null &&
      button("Clear", clear, { class: "quiet small" }),
    h("p.fault", { key: "fault", id: `${id}-fault`, hidden: !missing }, missing && "Please answer this question."),
  );
}

/**
 * @param {Field} field
 * @param {string | number} value
 */
function radio({ id, answer, give }, value) {
  return h("input", { type: "radio", name: id, checked: answer === value, onchange: () => give(value) });
}

/**
 * @param {Field} field
 * @param {[string | number, string][]} options
 */
function list(field, options) {
  const items = options.map(([value, words]) => h("label", { dir: "auto" }, radio(field, value), h("span", {}, words)));
  return [h("div.choices", { class: options.length > 7 && "many" }, items)];
}

/** @param {Field} field */
function choice(field) {
  return list(
    field,
    field.question.options.map((option) => [option, option]),
  );
}

/** @param {Field} field */
function scale(field) {
  const { max, labels } = field.question;
  if (labels.length === max)
    return list(
      field,
      labels.map((label, index) => [index + 1, label]),
    );
  const points = Array.from({ length: max }, (_, index) => {
    const end = { 1: labels[0], [max]: labels[1] }[index + 1];
    return h("label", {}, radio(field, index + 1), h("span", {}, String(index + 1), end && unseen(`, ${end}`)));
  });
  return [h("div.points", {}, points), ends(labels)];
}

/**
 * Its handle is hidden until it is touched, since a starting value draws answers toward it.
 * @param {Field} field
 */
function slider({ question: { min, max, step, labels }, id, answer, give }) {
  const take = (/** @type {{ target: HTMLInputElement }} */ { target }) => give(Number(target.value));
  const range = `from ${[min, labels[0]].join(" ").trim()} to ${[max, labels[1]].join(" ").trim()}`;
  const input = h("input.slider", {
    type: "range",
    min,
    max,
    step,
    value: answer ?? (min + max) / 2,
    "data-unset": answer === null,
    "aria-labelledby": `${id}-text`,
    "aria-valuetext": `${answer ?? "Not answered"}, ${range}`,
    oninput: take,
    onclick: take, // A press in the very middle changes nothing, and is still an answer.
    onkeydown: (event) => {
      if (event.key !== " ") return;
      event.preventDefault();
      take(event);
    },
  });
  const shown = h(
    "p.reading",
    { "aria-hidden": true },
    answer === null ? "Choose a point on the line" : String(answer),
  );
  return [shown, input, ends(labels.length ? labels : [String(min), String(max)])];
}

/**
 * @param {Field} field
 * @param {number} limit
 */
function text({ id, answer, give }, limit) {
  const box = h("textarea", {
    rows: 3,
    dir: "auto",
    maxlength: limit,
    value: answer ?? "",
    "aria-labelledby": `${id}-text`,
    oninput: ({ target }) => give(target.value.replace(NOT_TEXT, " ")),
  });
  const isFull = String(answer).length >= limit;
  const hint = isFull
    ? `That is the limit of ${limit} characters.`
    : "Please write nothing that could identify anyone.";
  return [box, h("small", { "aria-live": "polite" }, hint)];
}

/** @param {string[]} labels */
function ends(labels) {
  const words = labels.map((label) => h("span", { dir: "auto" }, label));
  return words.length > 0 && h("div.ends", { "aria-hidden": true }, words);
}
