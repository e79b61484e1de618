// Describing elements, and bringing the page into line with a description without disturbing focus or a drag.
// Strings only ever become text nodes and attributes, so a name cannot be markup.

/**
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Properties
 * @typedef {{ tag: string, properties: Properties, children: (Description | string)[] }} Description
 * @typedef {Description | string | false | null | undefined} Child
 */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, Description>} */
const described = new WeakMap();
/** @type {EventTarget | null} The field whose value the user is changing. */
let inHand = null;

addEventListener("input", (event) => hold(event.target), true);
addEventListener("focusout", () => hold(null), true);

/** @param {EventTarget | null} field */
function hold(field) {
  inHand = field;
}

/** Lets the next drawing overwrite the field that was being changed. */
export function release() {
  hold(null);
}

/**
 * @param {string} name A tag, and any classes after dots.
 * @param {Properties} [properties] Attributes, `on` handlers, `--` style variables, and a `key` among its siblings.
 * @param {...(Child | Child[])} children
 * @returns {Description}
 */
export function h(name, properties = {}, ...children) {
  const [tag = "div", ...classes] = name.split(".");
  const names = [...classes, properties.class].filter(Boolean).join(" ");
  return { tag, properties: { ...properties, class: names || null }, children: present(children.flat()) };
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function draw(parent, children) {
  const unused = [...parent.childNodes];
  const nodes = present(children).map((child) => {
    const found = unused.findIndex((node) => identity(described.get(node) ?? "") === identity(child));
    return { child, node: (found < 0 ? null : unused.splice(found, 1)[0]) ?? create(child, parent) };
  });
  for (const node of unused) node.remove();
  nodes.forEach(({ child, node }, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
  });
}

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Description | string)[]} */ (children.filter(Boolean));
}

/** @param {Description | string} child */
function identity(child) {
  return typeof child === "string" ? "" : `${child.tag} ${child.properties.key ?? ""}`;
}

/**
 * @param {Description | string} child
 * @param {Element} parent
 */
function create(child, parent) {
  if (typeof child === "string") return document.createTextNode(child);
  const isDrawing = child.tag === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
}

/**
 * @param {HTMLElement} node
 * @param {Description} description
 */
function update(node, description) {
  const before = described.get(node)?.properties ?? {};
  const now = description.properties;
  described.set(node, description);
  for (const name of Object.keys({ ...before, ...now })) {
    const value = now[name];
    if (value === before[name] || name === "key") continue;
    if (name.startsWith("on")) {
      if (before[name]) node.removeEventListener(name.slice(2), /** @type {EventListener} */ (before[name]));
      if (value) node.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (name.startsWith("--")) node.style.setProperty(name, String(value ?? ""));
    else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
    else node.setAttribute(name, String(value));
  }
  draw(node, description.children);
  if (node === inHand) return;
  if (!(node instanceof HTMLInputElement || node instanceof HTMLSelectElement || node instanceof HTMLTextAreaElement))
    return;
  if ("checked" in now && node instanceof HTMLInputElement) node.checked = Boolean(now.checked);
  else if ("value" in now && node.value !== String(now.value)) node.value = String(now.value);
}
