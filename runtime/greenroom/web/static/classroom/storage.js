// The browser's storage. A managed laptop may forbid it, and then the page works until it is reloaded.

/** @typedef {"sessionStorage" | "localStorage"} Place */

/**
 * @param {Place} place
 * @param {string} name
 */
export function recall(place, name) {
  try {
    return JSON.parse(window[place].getItem(`greenroom ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Place} place
 * @param {string} name
 * @param {unknown} value Null forgets it.
 */
export function remember(place, name, value) {
  try {
    if (value === null) window[place].removeItem(`greenroom ${name}`);
    else window[place].setItem(`greenroom ${name}`, JSON.stringify(value));
  } catch {}
}

/**
 * A value after the address's #, which is then taken out of sight.
 * @param {string} name
 */
export function takeFromAddress(name) {
  const value = new URLSearchParams(location.hash.slice(1)).get(name);
  if (value) history.replaceState(null, "", location.pathname + location.search);
  return value;
}
