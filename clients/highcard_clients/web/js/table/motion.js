// Motion only ever leads to what is already drawn, so skipping or cutting it short is safe.

/** @import { Frame } from "../game/frames.js" */
import { h } from "../ui/dom.js";

/**
 * @typedef {ReturnType<typeof import("./seat.js").createSeat>[]} Seats
 * @typedef {ReturnType<typeof import("./centre.js").createCentre>} Centre
 */

export const EASING = "cubic-bezier(0.2, 0.7, 0.2, 1)";
export const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {Element} element
 * @param {Keyframe[]} keyframes
 * @param {number} delay
 * @param {number} duration
 */
const move = (element, keyframes, delay, duration) =>
  element.animate(keyframes, { delay, duration, easing: EASING, fill: "backwards" });

/**
 * The transform that puts one element where another is.
 * @param {Element} element
 * @param {Element} place
 */
function placedAt(element, place) {
  const [from, to] = [element.getBoundingClientRect(), place.getBoundingClientRect()];
  const x = to.left + to.width / 2 - (from.left + from.width / 2);
  const y = to.top + to.height / 2 - (from.top + from.height / 2);
  return { translate: `${x}px ${y}px`, scale: to.width / from.width };
}

/**
 * Bring the card in a slot there from somewhere else.
 * @param {Element} slot
 * @param {Element} origin
 * @param {number} delay
 * @param {number} duration
 */
export function flyIn(slot, origin, delay, duration) {
  const card = slot.firstElementChild;
  if (!card || stillness.matches) return;
  const start = { ...placedAt(slot, origin), rotate: "-8deg", opacity: 0 };
  move(card, [start, { opacity: 1, offset: 0.1 }, {}], delay, duration);
}

/**
 * @param {Seats} seats
 * @param {Centre} centre
 * @param {number} ms
 */
export function showDeal(seats, centre, ms) {
  const slots = [0, 1, 2].flatMap((slot) => seats.map((seat) => seat.slots[slot]));
  slots.forEach((slot, i) => flyIn(slot, centre.stock, (0.6 * ms * i) / slots.length, 0.4 * ms));
}

/**
 * The cards come in, the points go to the winner, and each seat draws.
 * @param {Seats} seats
 * @param {Centre} centre
 * @param {Frame} frame
 * @param {number} ms
 */
export function showTurn(seats, centre, { outcome }, ms) {
  if (stillness.matches) return;
  move(centre.caption, [{ opacity: 0, scale: 0.85 }, {}], 0.2 * ms, 0.25 * ms);
  if (!outcome) return;
  for (const { seat, slot } of outcome.plays) {
    const place = seats[seat].slots[slot];
    flyIn(centre.spots[seat], place, 0, 0.4 * ms);
    flyIn(place, centre.stock, (0.3 + (0.2 * seat) / seats.length) * ms, 0.4 * ms);
  }
  if (outcome.winner === null) return;
  const [spot, { score }] = [centre.spots[outcome.winner], seats[outcome.winner]];
  const gain = h("span", { class: "gain", "aria-hidden": "true" }, `+${outcome.points}`);
  spot.append(gain);
  const { translate } = placedAt(gain, score);
  const flight = [
    { opacity: 0, scale: 0.5, translate: "0 0" },
    { opacity: 1, scale: 1.2, translate: "0 0", offset: 0.3 },
    { opacity: 1, offset: 0.9 },
    { opacity: 0, scale: 0.8, translate },
  ];
  const timing = { delay: 0.3 * ms, duration: 0.6 * ms, easing: "ease-in-out" };
  gain.animate(flight, timing).onfinish = () => gain.remove();
  move(score, [{}, { scale: 1.4 }, {}], 0.8 * ms, 0.3 * ms);
}
