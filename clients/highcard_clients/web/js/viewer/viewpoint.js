/** @import { Frame } from "../game/frames.js" */
import { nameOf } from "../game/words.js";
import { h, refill } from "../ui/dom.js";

/**
 * The choice between all hands and what one seat could see.
 * @param {number | null} seat Where it starts.
 * @param {() => void} changed
 */
export function createViewpoint(seat, changed) {
  const choose = (/** @type {number} */ option) => {
    seat = option > 0 ? option - 1 : null;
    changed();
  };
  const element = h("select", {
    "aria-label": "Point of view",
    onchange: ({ target }) => choose(target.selectedIndex),
  });

  /**
   * @param {Frame} frame
   * @param {boolean} allKnown Whether we have been shown every hand.
   * @returns {number | null} The seat that is chosen.
   */
  function render(frame, allKnown) {
    const seats = frame.seats.map((_, i) => `As ${nameOf(frame, i)}`);
    const labels = ["All hands", ...(allKnown ? seats : [])];
    refill(element, labels, () => labels.map((label) => h("option", {}, label)));
    element.hidden = !allKnown;
    const chosen = allKnown && seat !== null && seats[seat] ? seat : null;
    element.selectedIndex = (chosen ?? -1) + 1;
    return chosen;
  }

  const next = () => choose((element.selectedIndex + 1) % element.options.length);

  return { element, render, next };
}
