// Where a character stands, on a plan of the stage seen from above.
import { button, toggle } from "../../shared/controls.js";
import { h } from "../../shared/dom.js";
import { portrait } from "../../shared/portrait.js";
import { field, gesture } from "../forms/controls.js";

/**
 * @import { Member } from "../messages.js"
 * @import { EditOf, Studio } from "../types.js"
 */

const PER_METRE = 80;
const STEPS_PER_METRE = 20;
/**
 * The plan keeps its `reach` during a drag, or the floor would slide from under the pointer. `grip` is from the pointer
 * to the middle of the face that it took hold of.
 * @type {{ character: string, reach: number, grip: [number, number], start: DOMPoint | null } | null}
 */
let drag = null;
const SLIP = 4; // A click on a face may move the pointer this far on the plan, and still only choose them.

/**
 * @param {Studio} studio
 * @param {Member} member
 */
export function place(studio, { name: character, position, facing, placed, seated, unseen }) {
  const { scene, edit } = studio;
  const set = (/** @type {EditOf<"part">["key"]} */ key, /** @type {unknown} */ value) =>
    edit({ type: "part", character, key, value });
  const setAlong = (/** @type {number} */ axis, /** @type {number} */ metres) =>
    edit(({ cast }) => {
      const latest = cast.find(({ name }) => name === character)?.position ?? position;
      const value = latest.map((kept, each) => (each === axis ? metres : kept));
      return { type: "part", character, key: "position", value };
    });
  /** @type {(label: string, value: number, step: number, take: (value: number) => unknown) => import("../../shared/dom.js").Description} */
  const number = (label, value, step, take) => {
    const onchange = (/** @type {any} */ { target }) => target.value && take(target.valueAsNumber);
    return field(label, h("input", { type: "number", step, value, onchange }));
  };
  return [
    plan(studio),
    h("p.hint", {}, "Drag anyone's face to move them, or click the floor to put this person there."),
    h(
      "div.pairs.three",
      {},
      number("Right, metres", position[0], 0.1, (x) => setAlong(0, x)),
      number("Forward, metres", position[1], 0.1, (z) => setAlong(1, z)),
      number("Facing, degrees", facing, 5, (degrees) => set("facing", degrees)),
    ),
    h(
      "div.row.apart",
      {},
      !unseen && toggle("Seated", seated, (sits) => set("seated", sits === scene.settings.table ? null : sits)),
      toggle("Unseen: the user or player", unseen, (hidden) => set("unseen", hidden || null)),
      button("Place automatically", () => placed && edit({ type: "unplace", character }), { "aria-disabled": !placed }),
    ),
  ];
}

/** @param {{ obstacles?: { at: number[], size: number[] }[], places?: Record<string, number[]> }} values */
function floorMarks({ obstacles = [], places = {} }) {
  const boxes = obstacles.map(({ at, size }) => {
    const [x, y, width, height] = [at[0] - size[0] / 2, at[1] - size[1] / 2, ...size].map((each) => each * PER_METRE);
    return h("rect", { x, y, width, height, rx: 3 });
  });
  const names = Object.entries(places).map(([name, at]) =>
    h("text", { x: at[0] * PER_METRE, y: at[at.length - 1] * PER_METRE }, `× ${name}`),
  );
  return h("g.floor", { key: "floor" }, boxes, names);
}

/** @param {Studio} studio */
function plan({ scene, choices, selection, select, edit }) {
  // Someone at the camera is far below the plan.
  const shown = scene.cast.filter(({ unseen, placed }) => placed || !unseen);
  const furthest = Math.max(...shown.map(({ position: [x, z] }) => Math.max(Math.abs(x), Math.abs(z) / 0.6)));
  const reach = drag?.reach ?? Math.max(3, Math.ceil(furthest + 0.5)) * PER_METRE;
  const depth = reach * 0.6;
  const follow = (/** @type {PointerEvent} */ event) => {
    const floor = /** @type {SVGSVGElement} */ (event.currentTarget);
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(floor.getScreenCTM()?.inverse());
    if (event.type === "pointerdown") takeHold(event, floor, point);
    if (!drag || (drag.start && Math.hypot(point.x - drag.start.x, point.y - drag.start.y) < SLIP)) return;
    drag.start = null;
    const metres = (/** @type {number} */ along, /** @type {number} */ most) =>
      Math.round((Math.min(Math.max(along, -most), most) / PER_METRE) * STEPS_PER_METRE) / STEPS_PER_METRE;
    const value = [metres(point.x + drag.grip[0], reach), metres(point.y + drag.grip[1], depth)];
    edit({ type: "part", character: drag.character, key: "position", value }, gesture());
  };
  /** @type {(event: PointerEvent, floor: SVGSVGElement, point: DOMPoint) => void} */
  const takeHold = ({ pointerId, target }, floor, point) => {
    // A number that is still being typed belongs to whoever was chosen.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    floor.setPointerCapture(pointerId);
    const face = /** @type {Element} */ (target).closest(".mark")?.getAttribute("data-name");
    const held = scene.cast.find(({ name }) => name === face);
    drag = { character: held?.name ?? selection.character, reach, grip: [0, 0], start: held ? point : null };
    if (!held) return;
    drag.grip = [held.position[0] * PER_METRE - point.x, held.position[1] * PER_METRE - point.y];
    select({ character: held.name });
  };
  const onlostpointercapture = () => {
    drag = null;
  };
  const people = shown.map((member) =>
    h(
      "g.mark",
      {
        key: member.name,
        "data-name": member.name,
        class: member.name === selection.character ? "chosen" : null,
        transform: `translate(${member.position.map((metres) => metres * PER_METRE).join(" ")})`,
      },
      h("path.nose", { d: "M-12 22L0 38L12 22Z", transform: `rotate(${-member.facing})` }),
      portrait(choices.palettes, member.look),
    ),
  );
  return h(
    "svg.plan",
    {
      viewBox: `${-reach} ${-depth} ${2 * reach} ${2 * depth}`,
      role: "img",
      "aria-label": "The stage from above, with the audience at the bottom",
      onpointerdown: follow,
      onpointermove: follow,
      onlostpointercapture,
    },
    h("path.axes", { d: `M${-reach} 0H${reach}M0 ${-depth}V${depth * 0.8}` }),
    h("text.audience", { y: depth * 0.92, "font-size": reach / 17 }, "audience"),
    floorMarks(scene.values),
    people,
  );
}
