// Turn a game's events into pictures of the table: one for the deal, and one after each turn.

/** @import { Created, Ending, GameEvent, Play, Summary } from "../types.js" */
import { FACE_DOWN } from "./cards.js";

/**
 * @typedef {object} SeatState
 * @property {string | null} name Null while the seat is free.
 * @property {string | null} bot
 * @property {boolean} resigned
 * @property {number} score
 * @property {(string | null)[]} slots
 * @property {{slot?: number, by?: string} | null} chosen The play for the turn that is under way.
 * @property {boolean} [idle] It has not been asked, as every seat of the classic game always is.
 * @property {number} timeouts How many of its plays the clock has made, resigned turns apart.
 * @property {number} timeoutsInARow
 *
 * @typedef {object} Outcome
 * @property {Play[]} plays
 * @property {number | null} winner
 * @property {number} points
 * @property {number[]} late The seats for which the clock played.
 *
 * @typedef {object} Frame
 * @property {number} turn How many turns have been resolved.
 * @property {number} time
 * @property {boolean} started
 * @property {number} cardsLeft
 * @property {SeatState[]} seats
 * @property {Outcome | null} outcome Of the turn that led here.
 * @property {number[]} resignations The seats that resigned before the next turn.
 * @property {Ending | null} ending
 * @property {boolean} [imagined] It belongs to a what-if.
 */

const TIMEOUTS_BEFORE_ABSENT = 3;
const STAND_IN = /^Masked [0-9a-f]{6}$/;

/** @param {SeatState} seat */
export const isAbsent = (seat) => !seat.resigned && seat.timeoutsInARow >= TIMEOUTS_BEFORE_ABSENT;

/**
 * @param {Frame} frame
 * @param {number} seat
 */
export function isToMove({ started, seats }, seat) {
  const { chosen, idle, resigned } = seats[seat];
  return started && !chosen && !idle && !resigned;
}

/**
 * Best first. Whoever resigned cannot win, and so comes last.
 * @type {(a: {score: number, resigned: boolean}, b: typeof a) => number}
 */
export const byStanding = (a, b) => Number(a.resigned) - Number(b.resigned) || b.score - a.score;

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
 * @param {Summary | null} [summary] The server's. It has a stand-in for a name that is masked.
 * @returns {Frame[]}
 */
export function framesOf(created, events, summary) {
  let frame = { ...openingFrame(created), cardsLeft: 52 * created.packs };
  const frames = [frame];
  events.forEach((event, index) => {
    // An early end is a step of its own, so that a replay does not give it away a turn too soon.
    const decisive =
      event.type === "player_resigned" && events[index + 1]?.type === "game_finished";
    const endsEarly = decisive || (event.type === "game_aborted" && frame.started);
    if (event.type === "turn_resolved" || endsEarly) {
      const seats = frame.seats.map((seat) => ({ ...seat, slots: [...seat.slots] }));
      for (const seat of frame.seats) seat.chosen = null;
      if (endsEarly) for (const seat of seats) seat.chosen = null;
      frame = { ...frame, seats, time: Date.parse(event.at), outcome: null, resignations: [] };
      frames.push(frame);
    }
    applyToSeats(frame, event, summary);
    apply(frame, event);
  });
  return frames;
}

/**
 * @param {Created} created
 * @returns {Frame}
 */
export const openingFrame = (created) => ({
  turn: 0,
  time: Date.parse(created.at),
  started: false,
  cardsLeft: 0,
  seats: Array.from({ length: created.seats }, freeSeat),
  outcome: null,
  resignations: [],
  ending: null,
});

/** @returns {SeatState} */
function freeSeat() {
  const slots = [null, null, null];
  const nothingYet = { score: 0, chosen: null, timeouts: 0, timeoutsInARow: 0 };
  return { name: null, bot: null, resigned: false, slots, ...nothingYet };
}

/**
 * The events that every game has.
 * @param {Frame} frame
 * @param {GameEvent} event
 * @param {Summary | null} [summary]
 */
export function applyToSeats(frame, event, summary) {
  const { seats } = frame;
  switch (event.type) {
    case "player_joined": {
      const listed = summary?.players.find(({ seat }) => seat === event.seat)?.name ?? "";
      const name = STAND_IN.test(listed) ? listed : event.name;
      seats[event.seat] = { ...freeSeat(), name, bot: event.bot ?? null };
      break;
    }
    case "player_left":
      seats[event.seat] = freeSeat();
      break;
    case "player_resigned":
      seats[event.seat].resigned = true;
      frame.resignations.push(event.seat);
      break;
    case "game_finished":
    case "game_aborted":
      frame.ending = event;
  }
}

/**
 * @param {Frame} frame
 * @param {GameEvent} event
 */
function apply(frame, event) {
  const { seats } = frame;
  switch (event.type) {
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
      break;
    case "turn_resolved":
      frame.turn = event.turn;
      frame.outcome = { plays: event.plays, winner: event.winner, points: 0, late: [] };
      for (const { seat, slot } of event.plays) {
        const player = seats[seat];
        const late = player.chosen?.by === "clock" && !player.resigned;
        if (late) frame.outcome.late.push(seat);
        player.timeouts += Number(late);
        player.timeoutsInARow = late ? player.timeoutsInARow + 1 : 0;
        player.slots[slot] = player.chosen = null;
      }
      break;
    case "score_changed":
      seats[event.seat].score = event.total;
      if (frame.outcome) frame.outcome.points = event.points;
  }
}
