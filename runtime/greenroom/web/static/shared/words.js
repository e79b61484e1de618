// Keys and labels as words for a reader.

/** @param {string} key */
export function spaced(key) {
  return key.replaceAll("_", " ");
}

/** @param {string} text */
export function capital(text) {
  return text.replace(/^./u, (first) => first.toUpperCase());
}

/** @param {string} kind */
export function withArticle(kind) {
  return `${/^[aeiou]/.test(kind) ? "an" : "a"} ${spaced(kind)}`;
}
