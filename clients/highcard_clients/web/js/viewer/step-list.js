/** @import { Child } from "../ui/dom.js" */
import { arrange, h, refill, set } from "../ui/dom.js";

/** @typedef {{step: number, state: unknown, cells: () => Child[]}} Row Drawn when `state` changes. */

/**
 * A game's steps, as a list that leads to each.
 * @param {string} title
 * @param {(step: number) => void} onPick
 */
export function createStepList(title, onPick) {
  const list = h("ol", { class: "turns" });
  const element = h("section", { class: "panel turn-list" }, h("h2", {}, title), list);
  /** @type {Map<number, {item: HTMLElement, button: HTMLElement}>} */
  let drawn = new Map();
  let marked = -1;
  new ResizeObserver(reveal).observe(list);

  /** @param {number} step */
  function blankRow(step) {
    const button = h("button", { onclick: () => onPick(step) });
    return { item: h("li", {}, button), button };
  }

  /**
   * @param {Row[]} rows
   * @param {number} present
   */
  function render(rows, present) {
    const focused = list.contains(document.activeElement);
    const entries = rows.map(({ step, state, cells }) => {
      const row = drawn.get(step) ?? blankRow(step);
      refill(row.button, state, cells);
      // One stop for the Tab key; the arrows move within the list.
      const here = step === present;
      set(row.button, { "aria-current": here && "step", tabindex: here ? 0 : -1 });
      return /** @type {const} */ ([step, row]);
    });
    drawn = new Map(entries);
    arrange(
      list,
      entries.map(([, { item }]) => item),
    );
    if (marked === present) return;
    marked = present;
    if (focused) drawn.get(present)?.button.focus({ preventScroll: true });
    reveal();
  }

  // Not scrollIntoView, which would move the whole page on a phone.
  function reveal() {
    const row = drawn.get(marked)?.button;
    if (row) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
  }

  return { element, render };
}
