// Making elements. What a user wrote only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...Node} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

/** @type {(element: Element, attributes: Record<string, string | number>) => void} */
export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
  }
}

/** @type {(element: Element, text: string) => void} */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(element: HTMLElement, left: number, top: number) => void} */
export function moveTo(element, left, top) {
  element.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
}

/**
 * Makes `kept` hold one thing for each item, making those that are new and removing those that have gone.
 * @template Item
 * @template {{ remove: () => void }} Thing
 * @param {Map<string, Thing>} kept
 * @param {Item[]} items
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => Thing} make
 * @returns {Thing[]} In the order of the items.
 */
export function reconcile(kept, items, keyOf, make) {
  const keys = items.map(keyOf);
  for (const [key, thing] of kept) {
    if (keys.includes(key)) continue;
    thing.remove();
    kept.delete(key);
  }
  return keys.map((key, index) => {
    const thing = kept.get(key) ?? make(items[index]);
    kept.set(key, thing);
    return thing;
  });
}
