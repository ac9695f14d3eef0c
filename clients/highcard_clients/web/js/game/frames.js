// Turn a game's events into pictures of the table: one for the deal, and one after each turn.

/** @import { Created, Ending, GameEvent, Play, Played } from "../types.js" */
import { FACE_DOWN } from "./cards.js";

/**
 * @typedef {object} SeatState
 * @property {string | null} name Null while the seat is free.
 * @property {string | null} bot
 * @property {boolean} resigned
 * @property {number} score
 * @property {(string | null)[]} slots
 * @property {Played | null} chosen The play for the turn that is under way.
 * @property {number[]} timeouts The seq of each play in its present run of plays by the clock.
 *
 * @typedef {{plays: Play[], winner: number | null, points: number}} Outcome
 *
 * @typedef {object} Frame
 * @property {number} turn How many turns have been resolved.
 * @property {number} time
 * @property {boolean} started
 * @property {number} cardsLeft
 * @property {SeatState[]} seats
 * @property {Outcome | null} outcome Of the turn that led here.
 * @property {Ending | null} ending
 */

/** @param {Created} created */
export const turnsOf = (created) => Math.floor((52 * created.packs) / created.seats);

/** @param {GameEvent[]} events */
export function endingOf(events) {
  const last = events.at(-1);
  return last?.type === "game_finished" || last?.type === "game_aborted" ? last : null;
}

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @returns {Frame[]}
 */
export function framesOf(created, events) {
  /** @type {Frame} */
  let frame = {
    turn: 0,
    time: Date.parse(created.at),
    started: false,
    cardsLeft: 52 * created.packs,
    seats: Array.from({ length: created.seats }, freeSeat),
    outcome: null,
    ending: null,
  };
  const frames = [frame];
  events.forEach((event, index) => {
    // An early end is a step of its own, so that a replay does not give it away a turn too soon.
    const decisive =
      event.type === "player_resigned" && events[index + 1]?.type === "game_finished";
    const endsEarly = decisive || (event.type === "game_aborted" && frame.started);
    if (event.type === "turn_resolved" || endsEarly) {
      for (const seat of frame.seats) seat.chosen = null;
      const seats = frame.seats.map((seat) => ({ ...seat, slots: [...seat.slots] }));
      frame = { ...frame, seats, time: Date.parse(event.at), outcome: null };
      frames.push(frame);
    }
    apply(frame, event);
  });
  return frames;
}

/** @returns {SeatState} */
function freeSeat() {
  const slots = [null, null, null];
  return { name: null, bot: null, resigned: false, score: 0, slots, chosen: null, timeouts: [] };
}

/**
 * @param {Frame} frame
 * @param {GameEvent} event
 */
function apply(frame, event) {
  const { seats } = frame;
  switch (event.type) {
    case "player_joined":
      seats[event.seat] = { ...freeSeat(), name: event.name, bot: event.bot ?? null };
      break;
    case "player_left":
      seats[event.seat] = freeSeat();
      break;
    case "player_resigned":
      seats[event.seat].resigned = true;
      break;
    case "deck_restocked":
      frame.started = true;
      frame.time = Date.parse(event.at);
      break;
    case "card_dealt":
      seats[event.seat].slots[event.slot] = event.card ?? FACE_DOWN;
      frame.cardsLeft -= 1;
      break;
    case "card_played":
      seats[event.seat].chosen = event;
      seats[event.seat].timeouts =
        event.by === "clock" ? [...seats[event.seat].timeouts, event.seq] : [];
      break;
    case "turn_resolved":
      for (const { seat, slot } of event.plays) seats[seat].slots[slot] = null;
      frame.turn = event.turn;
      frame.outcome = { plays: event.plays, winner: event.winner, points: 0 };
      break;
    case "score_changed":
      seats[event.seat].score = event.total;
      if (frame.outcome) frame.outcome.points = event.points;
      break;
    case "game_finished":
    case "game_aborted":
      frame.ending = event;
  }
}
