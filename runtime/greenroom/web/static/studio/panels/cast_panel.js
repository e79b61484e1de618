// The cast as a ring of faces, with an arrow from each to those whom it responds to.
import { button, form } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { portrait } from "../../shared/portrait.js";
import { spaced, withArticle } from "../../shared/words.js";
import { called } from "../words.js";
import { concernsOf, relationshipOf, toneOf } from "./relationships.js";

/**
 * @import { Concern, Member } from "../messages.js"
 * @import { Studio } from "../types.js"
 * @typedef {{ member: Member, x: number, y: number, scale: number }} Spot
 */

const WIDTH = 330;
const RING = { x: 126, leastY: 110, mostY: 205, margin: 52 };
const FACE = 24;
const LANE = 7; // How far an arrow keeps to its own side, clear of the one coming back.
const ALL_ARROWS_UP_TO = 12;
const ALL_LABELS_UP_TO = 3;
const LONGEST_LABEL = 12;
const TONES = ["warm", "hostile", "wary", "mild"];

/**
 * @param {Studio} studio
 * @param {number} tallness The drawing's height over its width. The ring stretches to fill it.
 */
export function castPanel(studio, tallness) {
  const { scene, selection } = studio;
  const reachY = Math.min(Math.max((WIDTH * tallness) / 2 - RING.margin, RING.leastY), RING.mostY);
  const viewBox = `${-WIDTH / 2} ${-reachY - RING.margin} ${WIDTH} ${2 * (reachY + RING.margin)}`;
  const spots = ring(scene.cast, reachY);
  const chosen = (/** @type {Spot} */ spot) => spot.member.name === selection.character;
  const pairs = spots.flatMap((from) => spots.filter((to) => to !== from).map((to) => ({ from, to })));
  // Later arrows lie on top.
  const rank = (/** @type {{ from: Spot, to: Spot }} */ { from, to }) =>
    chosen(from) ? 1 + Number(relationshipOf(scene, { character: from.member.name, to: to.member.name }).listed) : 0;
  const arrows = pairs
    .filter(({ from }) => chosen(from) || spots.length <= ALL_ARROWS_UP_TO)
    .sort((one, other) => rank(one) - rank(other))
    .flatMap(({ from, to }) => arrow(studio, from, to) ?? []);
  const fallback = scene.settings.default_relationship;
  return [
    h("h2", {}, "Cast"),
    h("p.hint", {}, spots.length > 1 ? "Choose a face, or an arrow from it." : "Add people to relate them."),
    h(
      "div",
      { id: "drawing", key: "drawing" },
      h(
        "svg.graph",
        { viewBox, role: "group", "aria-label": "Who responds to whom" },
        h(
          "g",
          { key: "arrows" },
          arrows.map(({ shape }) => shape),
        ),
        h(
          "g",
          { key: "labels", "aria-hidden": true },
          arrows.map(({ label }) => label),
        ),
        h(
          "g",
          { key: "faces" },
          spots.map((spot) => face(studio, spot)),
        ),
      ),
    ),
    h(
      "ul.legend",
      { "aria-label": "Colours of arrows" },
      TONES.map((tone) => h("li", { "data-tone": tone }, tone)),
      h("li.unlisted", {}, fallback ? `otherwise ${spaced(fallback)}` : "otherwise no response"),
    ),
    h(
      "div.cautions",
      { key: "cautions" },
      scene.concerns.map((concern) => caution(studio, concern)),
    ),
    newcomer(studio),
  ];
}

/**
 * Clockwise from the left, in the order of the file.
 * @param {Member[]} cast
 * @param {number} reachY
 * @returns {Spot[]}
 */
function ring(cast, reachY) {
  const scale = Math.min(1, 12 / cast.length);
  const start = cast.length % 2 ? -Math.PI / 2 - (Math.PI * (cast.length - 1)) / cast.length : Math.PI;
  return cast.map((member, index) => {
    const angle = start + (2 * Math.PI * (index + (cast.length % 4 ? 0 : 0.5))) / cast.length;
    const reach = cast.length > 1 ? 1 : 0;
    return { member, scale, x: reach * RING.x * Math.cos(angle), y: reach * reachY * Math.sin(angle) };
  });
}

/** @param {() => void} choose */
function pressable(choose) {
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  };
  return { role: "button", onclick: choose, onkeydown };
}

/** @param {string} text */
function shortened(text) {
  const letters = [...text];
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : text;
}

/**
 * @param {Studio} studio
 * @param {Spot} spot
 */
function face({ scene, choices, selection, select }, { member, x, y, scale }) {
  const { name } = member;
  const troubled = scene.concerns.some(({ characters }) => characters.includes(name));
  return h(
    "g.face",
    {
      key: name,
      transform: `translate(${x} ${y}) scale(${scale})`,
      tabindex: 0,
      "aria-label": troubled ? `${name}, with a warning` : name,
      "aria-pressed": name === selection.character,
      ...pressable(() => select({ character: name, panel: "character" })),
    },
    h("title", {}, name),
    h("circle.halo", { r: FACE + 3.5 }),
    portrait(choices.palettes, member.look),
    h("text.name", { y: y < -1 ? -FACE - 9 : FACE + 18 }, shortened(called(name))),
    troubled && h("text.flag", { x: FACE, y: -FACE / 2 }, "⚠\ufe0e"),
  );
}

/**
 * @param {Studio} studio
 * @param {Spot} from
 * @param {Spot} to
 */
function arrow({ scene, selection, select }, from, to) {
  const pair = { character: from.member.name, to: to.member.name };
  const relationship = relationshipOf(scene, pair);
  const { kind, cells, actions, listed, model } = relationship;
  const outgoing = pair.character === selection.character;
  const chosen = outgoing && pair.to === selection.to && selection.panel === "relationship";
  const troubled = concernsOf(scene, pair).length > 0;
  const labelled = (outgoing && scene.cast.length <= ALL_ARROWS_UP_TO) || scene.cast.length <= ALL_LABELS_UP_TO;
  if (!(listed || outgoing || labelled || troubled)) return null;

  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [alongX, alongY] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const point = (/** @type {number} */ along, aside = 0) => {
    const side = LANE * from.scale + aside;
    return `${from.x + alongX * along + alongY * side} ${from.y + alongY * along - alongX * side}`;
  };
  const gap = (FACE + 5) * from.scale;
  const tip = length - gap;
  const line = `M${point(gap)}L${point(tip - 8)}`;
  const changed = kind && [...cells, ...actions].some(({ source }) => source === "own");
  const word = kind
    ? `${shortened(spaced(kind))}${changed ? "*" : ""}`
    : model === "contagion"
      ? "catches"
      : cells.length
        ? "custom"
        : "none";
  const text = troubled ? `⚠\ufe0e ${word}` : word;
  const width = text.length * 6.4 + 12;
  const how =
    model === "contagion"
      ? "by contagion"
      : kind
        ? `as ${withArticle(kind)}`
        : cells.length
          ? "with weights of their own"
          : "not at all";
  const description = `${pair.character} responds to ${pair.to} ${how}${troubled ? ", with a warning" : ""}`;
  // The label of a short arrow would hide it, so it goes above or below the ring.
  const outward = Math.sign(from.x * alongY - from.y * alongX);
  const labelAt = length < 135 && Math.abs(alongX) > 0.5 ? point(length / 2, outward * 21 - LANE) : null;
  const key = JSON.stringify(pair);
  const shown = (labelled && listed) || chosen || (outgoing && troubled);
  const classes = { outgoing, unlisted: !listed, troubled, shown, chosen };
  const shared = {
    key,
    class: Object.entries(classes)
      .flatMap(([name, applies]) => (applies ? name : []))
      .join(" "),
    "data-tone": listed ? toneOf(scene, relationship) : "mild",
  };
  const choose = () => select({ ...pair, panel: "relationship" });
  // Labels are a layer of their own above every arrow, where no selector can tell them of their arrow's state.
  const mark = (/** @type {string} */ state, /** @type {boolean} */ on) =>
    document.getElementById(key)?.toggleAttribute(state, on);
  const shape = h(
    "g.arrow",
    {
      ...shared,
      onpointerenter: () => mark("data-hovered", true),
      onpointerleave: () => mark("data-hovered", false),
      onfocus: ({ target }) => mark("data-focused", target.matches(":focus-visible")),
      onblur: () => mark("data-focused", false),
      tabindex: outgoing ? 0 : -1,
      "aria-label": description,
      "aria-pressed": chosen,
      ...pressable(choose),
    },
    h("title", {}, description),
    h("path.reach", { d: `M${point(gap, 7)}L${point(tip, 7)}L${point(tip, -6)}L${point(gap, -6)}Z` }),
    h("path.shaft", { d: line }),
    h("path.point", { d: `M${point(tip)}L${point(tip - 10, 4.5)}L${point(tip - 10, -4.5)}Z` }),
  );
  const label = h(
    "g.tag",
    {
      ...shared,
      id: key,
      onclick: choose,
      transform: `translate(${labelAt ?? point(length * (length < 200 ? 0.48 : 0.62))})`,
    },
    h("title", {}, description),
    h("rect", { x: -width / 2, y: -9.5, width, height: 19, rx: 9.5 }),
    h("text", { y: 4 }, text),
  );
  return { shape, label };
}

/**
 * @param {Studio} studio
 * @param {Concern} concern
 */
function caution({ select }, { message, pairs: [pair] }) {
  const text = `Warning: ${message}.`;
  if (!pair) return h("p.caution", {}, text);
  return button(text, () => select({ character: pair[0], to: pair[1], panel: "relationship" }), { class: "caution" });
}

/** @param {Studio} studio */
function newcomer({ scene, choices, edit, select }) {
  const taken = scene.cast.map(({ name }) => name.toLowerCase());
  const add = async (/** @type {Record<string, string>} */ { name = "" }, /** @type {HTMLFormElement} */ sent) => {
    if ((await edit({ type: "add", character: name })).refusal) return;
    sent.reset();
    select({ character: name.trim().replace(/\s+/g, " ").normalize(), panel: "character" });
  };
  return form(
    "form.row",
    add,
    h("input.wide", { name: "name", required: true, list: "people", placeholder: "A name", "aria-label": "New name" }),
    h(
      "datalist",
      { id: "people" },
      choices.characters.filter((name) => !taken.includes(name)).map((value) => h("option", { value })),
    ),
    h("button", {}, "Add to cast"),
  );
}
