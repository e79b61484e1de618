// Looking up how one character responds to another.
/** @import { Overview, Relationship } from "../messages.js" */

const KINDLY = { happiness: ["happiness", "love"], sadness: ["sadness", "fear", "love"] };

/**
 * @param {Overview} scene
 * @param {{ character: string, to: string }} pair
 * @returns {Relationship & { listed: boolean }}
 */
export function relationshipOf(scene, { character, to }) {
  const listed = scene.pairs.find((pair) => pair.character === character && pair.to === to);
  return { ...(scene.relationships[listed?.relationship ?? 0] ?? scene.relationships[0]), listed: Boolean(listed) };
}

/**
 * @param {Overview} scene
 * @param {{ character: string, to: string }} pair
 */
export function concernsOf(scene, { character, to }) {
  return scene.concerns.filter(({ pairs }) => pairs.some((pair) => pair[0] === character && pair[1] === to));
}

/**
 * Whether it shares the other's joy and sorrow, or turns them round. It only colours an arrow.
 * @param {Overview} scene
 * @param {Relationship} relationship
 */
export function toneOf(scene, { cells }) {
  const emotions = new Map(scene.emotions.map((emotion) => [emotion.label, emotion]));
  let warmth = 0;
  let fear = 0;
  for (const { sees, feels, weight } of cells) {
    const seen = emotions.get(sees);
    const felt = emotions.get(feels)?.family ?? "";
    if (seen?.head !== sees) continue;
    if (seen.family === "happiness" || seen.family === "sadness") {
      warmth += KINDLY[seen.family].includes(felt) ? weight : -weight;
    } else if (seen.family === "anger" && felt === "fear") fear += weight;
  }
  if (warmth >= 0.75) return "warm";
  if (fear >= 0.5) return "wary";
  return warmth <= -0.4 ? "hostile" : "mild";
}
