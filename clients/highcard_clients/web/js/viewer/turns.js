/** @import { Frame } from "../game/frames.js" */
import { pointsOf } from "../game/cards.js";
import { incidentsText, nameOf, resultText } from "../game/words.js";
import { cardChip } from "../table/card.js";
import { h } from "../ui/dom.js";
import { nameElement, seatToken } from "../ui/parts.js";
import { createStepList } from "./step-list.js";

const CARDS_IN_A_ROW = 3;

/**
 * The list of turns, one row for each step.
 * @param {(step: number) => void} onPick
 */
export function createTurnList(onPick) {
  const list = createStepList("Turns", onPick);

  /**
   * @param {Frame[]} frames
   * @param {number} present
   * @param {number[]} swings The turns that swung the game most.
   */
  function render(frames, present, swings) {
    const rows = frames.map((frame, step) => {
      const swung = Boolean(frame.outcome) && swings.includes(frame.turn);
      const incidents = incidentsText(frame);
      return {
        step,
        state: [frame.outcome, resultText(frame), incidents, swung],
        cells: () => [
          ...cells(frame, step, swung),
          incidents && h("span", { class: "incidents" }, incidents),
        ],
      };
    });
    list.render(rows, present);
  }

  return { element: list.element, render };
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
