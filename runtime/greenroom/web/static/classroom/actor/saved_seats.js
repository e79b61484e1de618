// A computer remembers a seat for a tab that is closed by mistake, but not for the next class, as it holds whispers.
import { recall, remember } from "../storage.js";

/** @import { PostedRequests } from "../../shared/requests.js" */

/** @typedef {{ token: string, code: string, at: number }} SavedSeat */

const OFFERED_MS = 10 * 60 * 1000;

/** @returns {SavedSeat[]} */
function recent() {
  // An earlier version saved a single seat.
  return [recall("localStorage", "offer") ?? []].flat().filter(({ at }) => Date.now() - at < OFFERED_MS);
}

/** @param {SavedSeat[]} seats */
function keep(seats) {
  remember("localStorage", "offer", seats.length ? seats : null);
}

/** @param {string} token */
export function saveSeat(token) {
  const others = recent().filter((each) => each.token !== token);
  keep([...others, { token, code: recall("sessionStorage", "code"), at: Date.now() }]);
}

/** @param {string} token */
export function forgetSeat(token) {
  keep(recent().filter((each) => each.token !== token));
}

/**
 * @template {keyof PostedRequests} Route
 * @param {Route} route
 * @param {PostedRequests[Route]} fields
 */
export async function post(route, fields) {
  const headers = { "Content-Type": "application/json" };
  return (await fetch(route, { method: "POST", headers, body: JSON.stringify(fields) })).json();
}

/**
 * Only the server knows whether Cut has come since the tab was closed.
 * @returns {Promise<(SavedSeat & { name: string })[]>}
 */
export async function seatsOnOffer() {
  const offered = [];
  for (const saved of recent()) {
    const { seat, message } = await post("seat", { token: saved.token });
    if (message) throw new Error(message);
    if (seat) offered.push({ ...saved, name: seat });
    else forgetSeat(saved.token);
  }
  return offered;
}
