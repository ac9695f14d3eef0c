/** @import { Frame } from "../game/frames.js" */
import { pointsOf } from "../game/cards.js";
import { incidentsText, nameOf, resultText } from "../game/words.js";
import { cardChip } from "../table/card.js";
import { h, refill, set } from "../ui/dom.js";
import { nameElement, seatToken } from "../ui/parts.js";

const CARDS_IN_A_ROW = 3;

/**
 * The list of turns, one row for each step.
 * @param {(step: number) => void} onPick
 */
export function createTurnList(onPick) {
  const list = h("ol", { class: "turns" });
  const element = h("section", { class: "panel turn-list" }, h("h2", {}, "Turns"), list);
  /** @type {HTMLButtonElement[]} */
  const rows = [];
  let marked = -1;
  new ResizeObserver(reveal).observe(list);

  /**
   * @param {Frame[]} frames
   * @param {number} present
   * @param {number[]} swings The turns that swung the game most.
   */
  function render(frames, present, swings) {
    for (const row of rows.splice(frames.length)) row.parentElement?.remove();
    const focused = list.contains(document.activeElement);
    frames.forEach((frame, step) => {
      if (!rows[step]) {
        rows[step] = h("button", { onclick: () => onPick(step) });
        list.append(h("li", {}, rows[step]));
      }
      const swung = Boolean(frame.outcome) && swings.includes(frame.turn);
      const incidents = incidentsText(frame);
      refill(rows[step], [frame.outcome, resultText(frame), incidents, swung], () => [
        ...cells(frame, step, swung),
        incidents && h("span", { class: "incidents" }, incidents),
      ]);
      // One stop for the Tab key; the arrows move within the list.
      set(rows[step], {
        "aria-current": step === present && "step",
        tabindex: step === present ? 0 : -1,
      });
    });
    if (marked === present) return;
    marked = present;
    if (focused) rows[present]?.focus({ preventScroll: true });
    reveal();
  }

  // Not scrollIntoView, which would move the whole page on a phone.
  function reveal() {
    const row = rows[marked];
    if (row) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
  }

  return { element, render };
}

/**
 * @param {Frame} frame
 * @param {number} step
 * @param {boolean} swung
 */
function cells(frame, step, swung) {
  const { outcome } = frame;
  const number = h(
    "span",
    { class: swung ? "number swing" : "number", title: swung && "A big swing" },
    outcome && String(frame.turn),
    swung && h("span", { class: "unseen" }, ", a big swing"),
  );
  if (!outcome)
    return [number, h("span", { class: "name muted" }, step ? resultText(frame) : "The deal")];
  const { winner, points } = outcome;
  const cards = outcome.plays.map(({ card }) => card);
  if (cards.length > CARDS_IN_A_ROW) cards.sort((a, b) => pointsOf(b) - pointsOf(a));
  const chips = h("span", { class: "chips" }, ...cards.slice(0, CARDS_IN_A_ROW).map(cardChip));
  if (winner === null) return [number, chips, h("span", { class: "name muted" }, "tied")];
  const names = frame.seats.map((_, seat) => nameOf(frame, seat));
  const name = nameElement(names[winner], names);
  return [number, chips, seatToken(winner), name, h("b", {}, `+${points}`)];
}
