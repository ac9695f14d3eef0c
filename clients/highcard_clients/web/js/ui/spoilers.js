import { recall, remember } from "../storage.js";
import { byId } from "./dom.js";

const control = /** @type {HTMLInputElement} */ (byId("hide-results"));
control.checked = recall("hideResults") === true;
control.addEventListener("change", () => remember("hideResults", control.checked));

export const resultsHidden = () => control.checked;

/**
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function onResultsToggled(listener, signal) {
  control.addEventListener("change", listener, { signal });
}
