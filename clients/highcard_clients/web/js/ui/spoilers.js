import { recall, remember } from "../storage.js";
import { byId } from "./dom.js";

const control = /** @type {HTMLInputElement} */ (byId("hide-results"));
const toggles = new EventTarget();
let hidden = false;

// What is stored is the truth: another tab may change it, and Back restores an old switch.
function follow() {
  const before = hidden;
  control.checked = hidden = recall("hideResults") === true;
  if (hidden !== before) toggles.dispatchEvent(new Event("toggle"));
}

control.addEventListener("change", () => {
  remember("hideResults", control.checked);
  follow();
});
addEventListener("storage", follow);
addEventListener("pageshow", follow);
follow();

export const resultsHidden = () => hidden;

/**
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onResultsToggled(listener, signal) {
  toggles.addEventListener("toggle", listener, { signal });
}
