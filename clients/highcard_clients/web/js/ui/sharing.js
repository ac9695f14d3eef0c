import { h } from "./dom.js";
import { notify } from "./notices.js";
import { field, openDialog } from "./parts.js";

/** @param {string} url */
export const linkBox = (url) =>
  h("input", { value: url, readonly: true, onfocus: (event) => event.target.select() });

/** @param {string} url */
export async function copyLink(url) {
  try {
    await navigator.clipboard.writeText(url);
    notify("Link copied");
  } catch {
    // There is no clipboard outside a secure context.
    const box = linkBox(url);
    openDialog("Copy this link", field("Link", box));
    box.focus();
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
