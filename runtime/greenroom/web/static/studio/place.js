// Where a character stands, on a plan of the stage seen from above.
import { button, field, gesture, toggle } from "./controls.js";
import { h } from "./dom.js";
import { portrait } from "./portrait.js";

/** @import { Member, Studio } from "./types.js" */

const PER_METRE = 80;
const STEPS_PER_METRE = 20;
/** @type {number | null} The plan keeps its scale during a drag, or the floor would slide from under the pointer. */
let heldReach = null;

/**
 * @param {Studio} studio
 * @param {Member} member
 */
export function place(studio, { name: character, position, facing, placed, seated }) {
  const { scene, edit } = studio;
  const set = (/** @type {string} */ key, /** @type {unknown} */ value, drag = "") =>
    edit({ type: "part", character, key, value }, drag);
  /** @type {(label: string, value: number, step: number, take: (value: number) => unknown) => import("./dom.js").Description} */
  const number = (label, value, step, take) => {
    const onchange = (/** @type {any} */ { target }) => target.value && take(target.valueAsNumber);
    return field(label, h("input", { type: "number", step, value, onchange }));
  };
  return [
    plan(studio, (spot) => set("position", spot, gesture())),
    h("p.hint", {}, "Click or drag on the plan to move them."),
    h(
      "div.pairs.three",
      {},
      number("Right, metres", position[0], 0.1, (x) => set("position", [x, position[1]])),
      number("Forward, metres", position[1], 0.1, (z) => set("position", [position[0], z])),
      number("Facing, degrees", facing, 5, (degrees) => set("facing", degrees)),
    ),
    h(
      "div.row.apart",
      {},
      toggle("Seated", seated, (sits) => set("seated", sits === scene.settings.table ? null : sits)),
      button("Place automatically", () => placed && edit({ type: "unplace", character }), { "aria-disabled": !placed }),
    ),
  ];
}

/**
 * @param {Studio} studio
 * @param {(spot: number[]) => unknown} move
 */
function plan({ scene, choices, selection }, move) {
  const furthest = Math.max(...scene.cast.map(({ position: [x, z] }) => Math.max(Math.abs(x), Math.abs(z) / 0.6)));
  const reach = heldReach ?? Math.max(3, Math.ceil(furthest + 0.5)) * PER_METRE;
  const depth = reach * 0.6;
  const follow = (/** @type {PointerEvent} */ event) => {
    const floor = /** @type {SVGSVGElement} */ (event.currentTarget);
    if (event.type === "pointerdown") {
      floor.setPointerCapture(event.pointerId);
      heldReach = reach;
    }
    if (heldReach === null) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(floor.getScreenCTM()?.inverse());
    const metres = (/** @type {number} */ along, /** @type {number} */ most) =>
      Math.round((Math.min(Math.max(along, -most), most) / PER_METRE) * STEPS_PER_METRE) / STEPS_PER_METRE;
    move([metres(x, reach), metres(y, depth)]);
  };
  const onlostpointercapture = () => {
    heldReach = null;
  };
  const people = scene.cast.map((member) =>
    h(
      "g.mark",
      {
        key: member.name,
        class: member.name === selection.character ? "chosen" : null,
        transform: `translate(${member.position.map((metres) => metres * PER_METRE).join(" ")})`,
      },
      h("path.nose", { d: "M-12 22L0 38L12 22Z", transform: `rotate(${-member.facing})` }),
      portrait(choices, member),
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
    people,
  );
}
