// The viewer's styles. They are fetched once for a page, so a viewer can be added or moved while the stage is away.
import { html, setAttributes } from "./elements.js";

const ADDRESSES = ["crowd.css", "sound/sound.css", "viewer.css"].map((name) => new URL(name, import.meta.url).href);
const RETRY_MS = 1500;

/** @type {Promise<string[]> | undefined} */
let texts;

/** @param {ShadowRoot} shadow */
export async function addStyles(shadow) {
  if (canAdopt(shadow)) {
    texts ??= Promise.all(ADDRESSES.map(download));
    adopt(shadow, await texts);
  } else await Promise.all(ADDRESSES.map((address) => link(shadow, address)));
}

/**
 * Safari before 16.4 and Firefox before 101 cannot.
 * @type {(shadow: ShadowRoot) => boolean}
 */
export const canAdopt = (shadow) => "adoptedStyleSheets" in shadow;

/**
 * Unlike a style element, this is allowed whatever the page's Content-Security-Policy.
 * @param {ShadowRoot} shadow
 * @param {string[]} sources
 */
export function adopt(shadow, sources) {
  const adoptedStyleSheets = sources.map((source) => {
    const sheet = /** @type {CSSStyleSheet & { replaceSync: (text: string) => void }} */ (new CSSStyleSheet());
    sheet.replaceSync(source);
    return sheet;
  });
  Object.assign(shadow, { adoptedStyleSheets });
}

/** @param {string} address */
async function download(address) {
  for (;;) {
    const text = await fetch(address)
      .then((response) => (response.ok ? response.text() : undefined))
      .catch(() => undefined);
    if (text !== undefined) return text;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** @type {(shadow: ShadowRoot, href: string) => Promise<unknown>} */
function link(shadow, href) {
  const element = html("link", "");
  setAttributes(element, { rel: "stylesheet", crossorigin: "", href });
  return new Promise((resolve) => {
    element.addEventListener("load", resolve);
    element.addEventListener("error", () => setTimeout(() => shadow.append(element), RETRY_MS));
    shadow.append(element);
  });
}
