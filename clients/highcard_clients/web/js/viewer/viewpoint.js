/** @import { Frame } from "../game/frames.js" */
import { nameOf } from "../game/words.js";
import { h, refill } from "../ui/dom.js";

/**
 * The choice between all hands and what one seat could see.
 * @param {() => void} changed
 */
export function createViewpoint(changed) {
  const element = h("select", { "aria-label": "Point of view", onchange: changed });

  /**
   * @param {Frame} frame
   * @param {boolean} allKnown Whether we have been shown every hand.
   * @returns {number | null} The seat that is chosen.
   */
  function render(frame, allKnown) {
    const seats = frame.seats.map((_, seat) => `As ${nameOf(frame, seat)}`);
    const labels = ["All hands", ...(allKnown ? seats : [])];
    refill(element, labels, () => labels.map((label) => h("option", {}, label)));
    element.hidden = !allKnown;
    return element.selectedIndex > 0 ? element.selectedIndex - 1 : null;
  }

  function next() {
    element.selectedIndex = (element.selectedIndex + 1) % element.length;
    changed();
  }

  return { element, render, next };
}
