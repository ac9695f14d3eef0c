import { recall, remember } from "../storage.js";

const toggles = new EventTarget();
let hidden = false;

// What is stored is the truth: another tab may change it, and Back restores an old switch.
function follow() {
  const before = hidden;
  hidden = recall("hideResults") === true;
  if (hidden !== before) toggles.dispatchEvent(new Event("toggle"));
}

addEventListener("storage", follow);
addEventListener("pageshow", follow);
follow();

/** @param {HTMLInputElement} control The header's switch, which a page need not have. */
export function bindResultsSwitch(control) {
  const show = () => (control.checked = hidden);
  control.addEventListener("change", () => {
    remember("hideResults", control.checked);
    follow();
  });
  toggles.addEventListener("toggle", show);
  addEventListener("pageshow", show);
  show();
}

export const resultsHidden = () => hidden;

/**
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onResultsToggled(listener, signal) {
  toggles.addEventListener("toggle", listener, { signal });
}
