// Requests to the study's server. Each is safe to repeat, so one that fails is sent again until it is answered.
import { redraw } from "../classroom/screen.js";
import { h } from "../shared/dom.js";

const RETRY_MS = { first: 250, longest: 3000 };
const ANSWER_MS = 30000; // For the answer to begin. A video may take longer to arrive.
const TRY_LATER = [408, 429];
let failing = 0;

/** The server understood, and said no. */
export class Refusal extends Error {}

/**
 * @param {string} path
 * @param {string} token
 * @param {unknown} [body]
 */
export async function fetchBlob(path, token, body) {
  let hasFailed = false;
  try {
    for (let wait = RETRY_MS.first; ; wait = Math.min(2 * wait, RETRY_MS.longest)) {
      try {
        return await attempt(path, token, body);
      } catch (error) {
        if (error instanceof Refusal) throw error;
      }
      if (!hasFailed) failing += 1;
      hasFailed = true;
      redraw();
      await new Promise((done) => setTimeout(done, wait));
    }
  } finally {
    if (hasFailed) failing -= 1;
    redraw();
  }
}

/**
 * @param {string} path
 * @param {string} token
 * @param {unknown} [body]
 */
export async function fetchJson(path, token, body) {
  return JSON.parse(await (await fetchBlob(path, token, body)).text());
}

/** @param {string} [reassurance] */
export function offlineNotice(reassurance = "") {
  return failing > 0 && h("p.notice", { key: "offline" }, `Reconnecting… ${reassurance}`);
}

/**
 * @param {string} path
 * @param {string} token
 * @param {unknown} body
 */
async function attempt(path, token, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), ANSWER_MS);
  const response = await fetch(path, {
    headers: { "Greenroom-Token": encodeURIComponent(token) },
    signal: patience.signal,
    ...(body === undefined ? {} : { method: "POST", body: JSON.stringify(body) }),
  }).finally(() => clearTimeout(timer));
  if (response.ok) return response.blob();
  if (response.status >= 500 || TRY_LATER.includes(response.status)) throw new Error(response.statusText);
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json");
  throw new Refusal(isJson ? (await response.json()).message : await response.text());
}
