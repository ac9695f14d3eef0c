// Elements are built from nodes and strings, never from markup, so users' text stays text.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) =>
  fill(set(document.createElement(tag), attributes), ...children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  fill(set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), ...children);

/**
 * A function becomes a listener, and false or null removes an attribute.
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value === false || value === null || value === undefined)
      element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

/** @type {WeakMap<Element, string>} */
const shownFor = new WeakMap();

/**
 * Fill an element only when what it shows has changed, which keeps focus, typing and motion.
 * @param {Element} element
 * @param {unknown} state
 * @param {() => Child[]} build
 */
export function refill(element, state, build) {
  const key = JSON.stringify(state);
  if (shownFor.get(element) === key) return;
  shownFor.set(element, key);
  fill(element, ...build());
}

/**
 * Put these children in this order, without moving (and so blurring) any that are in place.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, index) => {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index]);
  });
}

/** @param {string} id Of an element in index.html. */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
