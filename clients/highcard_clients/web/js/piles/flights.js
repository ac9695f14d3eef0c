// Cards in flight between piles. Each is a copy that leads to what is already drawn, so skipping a
// flight or cutting it short is safe.

/** @import { Eyes, Step } from "./steps.js" */
import { FACE_DOWN } from "../game/cards.js";
import { EASING, stillness } from "../table/motion.js";
import { slotOf } from "./pile.js";
import { sees } from "./steps.js";

/** @typedef {{slot: HTMLElement, card?: string, box: DOMRect}} Place */

const CARDS_IN_FLIGHT = 40;

/**
 * Where each pile's cards lie now. A pile that shows none has one place, with no card.
 * @param {HTMLElement} felt
 */
function placesOn(felt) {
  /** @type {Map<string | undefined, Place[]>} */
  const places = new Map();
  for (const pile of /** @type {NodeListOf<HTMLElement>} */ (
    felt.querySelectorAll("[data-pile]")
  )) {
    const slots = /** @type {HTMLElement[]} */ ([...pile.querySelectorAll(".slot")]);
    const found = (slots.length > 0 ? slots : [pile]).map((slot) => ({
      slot,
      card: slot.dataset.card,
      box: slot.getBoundingClientRect(),
    }));
    places.set(pile.dataset.pile, found);
  }
  return places;
}

/**
 * The place of a card, which no other may then take; or else the top of its pile.
 * @param {Place[]} places
 * @param {string} card
 */
function take(places, card) {
  const at = places.findLastIndex((place) => place.card === card);
  const place = places.at(at);
  if (at >= 0) places[at] = { ...places[at], card: undefined };
  return place;
}

/**
 * Draw a step, and fly its cards there from where they were.
 * @param {HTMLElement} felt
 * @param {{step: Step, eyes: Eyes, ms: number}} scene
 * @param {() => void} draw
 */
export function drawWithFlights(felt, { step, eyes, ms }, draw) {
  if (stillness.matches || ms === 0 || step.transfers.length === 0) return draw();
  const before = placesOn(felt);
  draw();
  const after = placesOn(felt);
  const share = Math.ceil(CARDS_IN_FLIGHT / step.transfers.length);
  const origin = felt.getBoundingClientRect();
  for (const { source, target, cards } of step.transfers) {
    const [leaves, lands] = [sees(source, eyes), sees(target, eyes)];
    const flown = cards.slice(-share);
    flown.forEach((card, i) => {
      const from = take(before.get(source.id) ?? [], leaves ? card : FACE_DOWN);
      const to = take(after.get(target.id) ?? [], lands ? card : FACE_DOWN);
      // A pile that this screen has no room for is at its owner's seat, or in the middle.
      const boxOf = (
        /** @type {Place | undefined} */ place,
        /** @type {number | undefined} */ seat,
      ) =>
        place?.box.width
          ? place.box
          : (
              felt.querySelector(`.seat[data-seat="${seat}"] .plate`) ?? felt
            ).getBoundingClientRect();
      const face = lands || (leaves && source.look !== "stack") ? card : FACE_DOWN;
      const delay = (0.4 * ms * i) / flown.length;
      fly(face, boxOf(from, source.seat), boxOf(to, target.seat), delay);
      if (to?.card) to.slot.animate({ opacity: [0, 0] }, delay + ms);
    });
  }

  /** @type {(card: string, from: DOMRect, to: DOMRect, delay: number) => void} */
  function fly(card, from, to, delay) {
    // Only a card's own box says how large it is.
    const widthOf = (/** @type {DOMRect} */ box) =>
      Math.abs(box.height / box.width - 1.4) < 0.1 ? box.width : 30;
    const width = Math.max(widthOf(from), widthOf(to));
    const at = (/** @type {DOMRect} */ box) => ({
      translate: `${box.x + box.width / 2 - origin.x - felt.clientLeft - width / 2}px ${
        box.y + box.height / 2 - origin.y - felt.clientTop - 0.7 * width
      }px`,
      scale: widthOf(box) / width,
    });
    const copy = slotOf({ card });
    copy.classList.add("flying");
    copy.ariaHidden = "true";
    copy.style.setProperty("--card", `${width}px`);
    felt.append(copy);
    const timing = { delay, duration: ms, easing: EASING };
    copy.animate([at(from), at(to)], { ...timing, fill: "both" }).onfinish = () => copy.remove();
  }
}
