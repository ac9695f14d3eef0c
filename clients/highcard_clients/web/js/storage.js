// What this browser remembers. Where it refuses to, values last as long as the page.

import { embedded } from "./router.js";

const PREFIX = "highcard.";
// Any site may frame an embed, so it knows nothing of this browser's seats and keys.
const storage = () => {
  if (embedded) throw new Error("an embed stores nothing");
  return localStorage;
};

/** @type {Map<string, unknown>} */
const unsaved = new Map();

/**
 * @param {string} name
 * @returns {any} The value, or null.
 */
export function recall(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(storage().getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value Null forgets it.
 * @returns {boolean} Whether it will survive a reload.
 */
export function remember(name, value) {
  try {
    if (value === null) storage().removeItem(PREFIX + name);
    else storage().setItem(PREFIX + name, JSON.stringify(value));
    unsaved.delete(name);
    return true;
  } catch {
    unsaved.set(name, value);
    return false;
  }
}

/** Safari otherwise deletes a site's storage after a week away. Plain HTTP has no way to ask. */
export const askToPersist = () => void navigator.storage?.persist?.().catch(() => false);
