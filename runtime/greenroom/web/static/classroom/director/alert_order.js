// The order of the list of alerts. It holds still while the teacher is using it.
import { redraw } from "../screen.js";

/** @import { Alert } from "../messages.js" */

const MOST_PRESSING_FIRST = ["self_harm", "help", "abuse", "personal", "out_of_role", "ignored", "silent"];
const HELD_AFTER_USE_MS = 8000; // A finger does not hover, and Undo should outlast a look away.
const SETTLING_MS = 800; // A click this soon after an alert has come, or moved, was meant for something else.

/** @type {{ alert: Alert, dismissed: boolean, placed: number }[]} */
let entries = [];
let usedAt = Number.NEGATIVE_INFINITY;

/** @param {Alert} alert */
function rank({ kind, urgent }) {
  return MOST_PRESSING_FIRST.indexOf(kind) + (urgent ? 0 : 1);
}

export function noteUse() {
  usedAt = performance.now();
  setTimeout(redraw, HELD_AFTER_USE_MS);
}

/** Starts again from the most pressing. */
export function forgetOrder() {
  [entries, usedAt] = [[], Number.NEGATIVE_INFINITY];
}

function isHeld() {
  const pointedAt =
    matchMedia("(hover: none)").matches && navigator.maxTouchPoints ? false : document.querySelector(".alerts:hover");
  return (
    pointedAt || document.querySelector(".alerts li :focus-visible") || performance.now() - usedAt < HELD_AFTER_USE_MS
  );
}

/**
 * While the list is held, a dismissed alert keeps its place and a new one goes to the end.
 * @param {Alert[]} open
 */
export function listed(open) {
  const now = performance.now();
  const byId = new Map(open.map((alert) => [alert.id, alert]));
  const kept = isHeld() ? entries.map(({ alert }) => byId.get(alert.id) ?? alert) : [];
  const keptIds = new Set(kept.map(({ id }) => id));
  const others = open
    .filter(({ id }) => !keptIds.has(id))
    .sort((one, other) => rank(one) - rank(other) || other.at - one.at);
  const all = [...kept, ...others];
  const firstMoved = all.findIndex(({ id }, place) => entries[place]?.alert.id !== id);
  if (firstMoved >= 0) setTimeout(redraw, SETTLING_MS + 10);
  entries = all.map((alert, place) => ({
    alert,
    dismissed: !byId.has(alert.id),
    placed: firstMoved >= 0 && place >= firstMoved ? now : entries[place].placed,
  }));
  return entries.map(({ alert, dismissed, placed }) => ({ alert, dismissed, settled: now - placed >= SETTLING_MS }));
}
