// A game as it would have gone had one seat played other cards. The shuffle fixes what each seat
// draws whatever is played, so everything else stays as it was.

/** @import { Frame } from "../game/frames.js" */
import { pointsOf } from "../game/cards.js";
import { byStanding } from "../game/frames.js";

/**
 * @param {Frame[]} played
 * @param {number} seat
 * @param {(number | undefined)[]} choices The slot to play from each step, where one was chosen.
 * @returns {Frame[]}
 */
export function imagine(played, seat, choices) {
  /** @type {Frame[]} */
  const frames = [];
  for (const [step, real] of played.entries()) {
    const before = frames[step - 1] ?? real;
    const seats = real.seats.map((player, i) => ({
      ...player,
      score: before.seats[i].score,
      slots: [...(i === seat ? before.seats[i] : player).slots],
    }));
    const frame = { ...real, seats, imagined: true };
    if (real.outcome) {
      const { slots } = seats[seat];
      const really = real.outcome.plays[seat];
      const slot = choices[step - 1] ?? nearest(slots, played[step - 1].seats[seat].slots, really);
      const plays = real.outcome.plays.with(seat, { seat, slot, card: slots[slot] ?? "" });
      slots[slot] = real.seats[seat].slots[really.slot];
      const values = plays.map(({ card }) => pointsOf(card));
      const best = Math.max(...values);
      const winner =
        values.indexOf(best) === values.lastIndexOf(best) ? values.indexOf(best) : null;
      const points = winner === null ? 0 : values.reduce((sum, value) => sum + value);
      if (winner !== null) seats[winner].score += points;
      frame.outcome = { plays, winner, points, late: real.outcome.late.filter((i) => i !== seat) };
      // The table lifts the cards that this line plays next.
      for (const play of plays) {
        const next = {
          ...play,
          type: "card_played",
          turn: real.turn,
          by: "player",
          seq: 0,
          at: "",
        };
        before.seats[play.seat].chosen = /** @type {import("../types.js").Played} */ (next);
      }
    }
    if (real.ending?.type === "game_finished") {
      const [leader] = seats.toSorted(byStanding);
      const winners = seats.flatMap((player, i) => (byStanding(player, leader) === 0 ? i : []));
      frame.ending = { ...real.ending, scores: seats.map(({ score }) => score), winners };
    }
    frames.push(frame);
  }
  return frames;
}

/**
 * The card that was really played, or if that is gone, one that was kept back in its place.
 * @param {(string | null)[]} hand
 * @param {(string | null)[]} realHand
 * @param {{slot: number, card: string}} really
 */
function nearest(hand, realHand, { slot, card }) {
  if (hand.includes(card)) return hand[slot] === card ? slot : hand.indexOf(card);
  /** @type {(cards: (string | null)[], held: string) => number} */
  const count = (cards, held) => cards.filter((other) => other === held).length;
  return hand.findIndex((held) => held && count(hand, held) > count(realHand, held));
}
