/** @import { Frame } from "../game/frames.js" */
import { cardName, faceOf, pointsOf } from "../game/cards.js";
import { counted } from "../game/words.js";
import { recall, remember } from "../storage.js";
import { h, refill, set } from "../ui/dom.js";
import { icon } from "../ui/parts.js";

const FACES = "2 3 4 5 6 7 8 9 10 J Q K A".split(" ");
const SUITS = ["S", "H", "C", "D"];

/**
 * The cards that are still in the deck, or in hands that the viewer cannot see.
 * @param {number} packs
 * @param {() => void} toggled
 */
export function createUnseen(packs, toggled) {
  const element = h("section", { class: "panel unseen-cards", "aria-label": "Unseen cards" });
  let open = recall("showUnseen") === true;
  const onclick = () => {
    remember("showUnseen", (open = !open));
    toggled();
  };
  const toggle = h("button", { class: "aid", onclick }, icon("grid"), "Unseen");

  /**
   * @param {Frame[]} frames Up to the one on show.
   * @param {number | null} viewpoint
   */
  function render(frames, viewpoint) {
    const { seats, started } = frames[frames.length - 1];
    set(toggle, { "aria-expanded": String(open), hidden: !started });
    element.hidden = !open || !started;
    if (element.hidden) return;
    const seen = [
      ...frames.flatMap(({ outcome }) => outcome?.plays.map(({ card }) => card) ?? []),
      ...seats.flatMap(({ slots }, seat) => ((viewpoint ?? seat) === seat ? slots : [])),
    ];
    const cards = SUITS.flatMap((suit) =>
      FACES.map((face) => {
        const card = face + suit;
        return { card, suit, left: packs - seen.filter((other) => other === card).length };
      }),
    );
    const count = cards.reduce((sum, { left }) => sum + left, 0);
    const points = cards.reduce((sum, { card, left }) => sum + left * pointsOf(card), 0);
    refill(element, cards, () => [
      h("h2", {}, "Unseen cards"),
      h("div", { class: "pack" }, ...cards.map(cell)),
      h(
        "p",
        { class: "hint" },
        count
          ? `${counted(count, "card")}, worth ${(points / count).toFixed(1)} on average`
          : "Every card has been seen.",
      ),
    ]);
  }

  /** @param {{card: string, suit: string, left: number}} unseen */
  function cell({ card, suit, left }) {
    if (left <= 0) return h("span", { class: "gone" });
    const label = packs > 1 ? `${cardName(card)}, ${left} left` : cardName(card);
    return h(
      "span",
      { "data-suit": suit, role: "img", "aria-label": label },
      faceOf(card),
      icon(`suit-${suit}`),
      packs > 1 && h("small", {}, `×${left}`),
    );
  }

  return { element, toggle, render };
}
