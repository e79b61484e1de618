// A small flat likeness of a character, in the colours of its look.
import { h } from "./dom.js";

/** @typedef {Record<string, Record<string, string>>} Palettes Colours by their names, for each palette. */

const CLOTH_HEADS = ["hijab", "turban"];
const LONG = ["long", "bob", "braids", "hijab"];
const BIG = ["afro", "curls", "puffs", "turban", "updo", "waves"];
const BARE = ["bald", "balding"];

/**
 * @param {Palettes} palettes
 * @param {string} palette
 * @param {unknown} colour A name from the palette, or a colour already.
 */
export function paint(palettes, palette, colour) {
  return palettes[palette]?.[String(colour)] ?? String(colour);
}

/**
 * Shapes for an SVG, within 24 of the origin.
 * @param {Palettes} palettes
 * @param {Record<string, unknown>} look
 */
export function portrait(palettes, look) {
  const style = String(look.hair);
  const covered = CLOTH_HEADS.includes(style);
  const fill = covered ? paint(palettes, "cloth", look.headwear_colour) : paint(palettes, "hair", look.hair_colour);
  return [
    h("circle.backing", { r: 24 }),
    LONG.includes(style) && h("rect", { x: -12.5, y: -16, width: 25, height: 29, rx: 11, fill }),
    BIG.includes(style) && h("circle", { cy: -7, r: 13.5, fill }),
    h("path", {
      d: "M-16 17.9Q-13 9 0 9T16 17.9A24 24 0 0 1-16 17.9",
      fill: paint(palettes, "cloth", look.top_colour),
    }),
    h("ellipse", { cy: -3, rx: 10, ry: 11.5, fill: paint(palettes, "skin", look.skin) }),
    !BARE.includes(style) && h("path", { d: "M-11-3C-13-20 13-20 11-3Q8-8 3-10Q-5-7-11-3", fill }),
    h("path.features", { d: "M-4-2.5v1M4-2.5v1M-2.5 3.5q2.5 1.6 5 0" }),
  ];
}
