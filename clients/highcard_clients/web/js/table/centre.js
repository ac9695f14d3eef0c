/** @import { Frame } from "../game/frames.js" */
import { FACE_DOWN } from "../game/cards.js";
import { incidentsText, outcomeText, resultText, waitingText } from "../game/words.js";
import { h, refill } from "../ui/dom.js";
import { clockMark, seatToken } from "../ui/parts.js";
import { cardElement } from "./card.js";

/**
 * The middle of the table: the deck, the cards of the last turn, and what came of them.
 * @param {number} seats
 */
export function createCentre(seats) {
  const stock = h("span", { class: "slot stock", "aria-hidden": "true" });
  const cardsLeft = h("span", { class: "cards-left" });
  const spots = Array.from({ length: seats }, () => h("span", { class: "slot" }));
  const plays = spots.map((spot, seat) => h("div", { class: "play" }, spot, seatToken(seat)));
  const caption = h("p", { class: "caption" });
  const incidents = h("p", { class: "incidents" });
  const element = h(
    "div",
    { class: "centre" },
    h("div", { class: "deck" }, stock, cardsLeft),
    h("div", { class: "plays", role: "group", "aria-label": "Cards played" }, ...plays),
    h("div", { class: "words" }, caption, incidents),
  );

  /** @param {Frame} frame */
  function render(frame) {
    const { outcome, ending } = frame;
    refill(stock, frame.cardsLeft > 0, () => [frame.cardsLeft > 0 && cardElement(FACE_DOWN)]);
    cardsLeft.textContent = `${frame.cardsLeft} left`;
    spots.forEach((spot, seat) => {
      const card = outcome?.plays.find((play) => play.seat === seat)?.card;
      const late = outcome?.late.includes(seat);
      refill(spot, [card, card && frame.turn, late], () => [
        card && cardElement(card),
        late && clockMark("Played by the clock"),
      ]);
      spot.classList.toggle("best", outcome?.winner === seat);
    });
    const words = resultText(frame) || outcomeText(frame) || openingText(frame);
    caption.textContent = frame.imagined ? `What if: ${words}` : words;
    caption.classList.toggle("result", Boolean(ending) && !frame.imagined);
    incidents.textContent = incidentsText(frame);
  }

  return { element, stock, spots, caption, render };
}

/** @param {Frame} frame */
const openingText = (frame) =>
  frame.started ? "The highest card takes the points" : waitingText(frame);
