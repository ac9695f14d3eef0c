import { h } from "./dom.js";
import { notify } from "./notices.js";
import { field, openDialog } from "./parts.js";

/** @param {string} value */
export const textBox = (value) =>
  h("input", { value, readonly: true, onfocus: (event) => event.target.select() });

/**
 * @param {string} label
 * @param {string} url
 */
export const linkToShare = (label, url) =>
  h(
    "div",
    { class: "row joined" },
    field(label, textBox(url)),
    h("button", { class: "quiet", onclick: () => copy(url, "link") }, "Copy"),
  );

/**
 * @param {string} text
 * @param {string} noun
 * @returns {Promise<boolean>} False if it is left to the user.
 */
export async function copy(text, noun) {
  try {
    await navigator.clipboard.writeText(text);
    notify(`${noun} copied`);
    return true;
  } catch {
    // There is no clipboard outside a secure context.
    const box = textBox(text);
    openDialog(`Copy this ${noun}`, field(`The ${noun}`, box));
    box.focus();
    return false;
  }
}

/**
 * @param {Blob} contents
 * @param {string} name
 */
export function save(contents, name) {
  const href = URL.createObjectURL(contents);
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
