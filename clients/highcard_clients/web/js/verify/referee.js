/** @import { Created, Joined, Play, Played, Resigned } from "../types.js" */
/** @import { Reader } from "./reader.js" */
import { Seating } from "./seating.js";

const GAME_SUITS = ["Clubs", "Hearts", "Spades", "Diamonds"];
const FACES_RISING = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];

/** @param {string} card */
const points = (card) => (card[0] === "A" ? 15 : parseInt(card) || 10);

/** @param {string | null} card */
const rank = (card) =>
  card ? FACES_RISING.indexOf(card.slice(0, -1)) * 4 + "DSHC".indexOf(card.slice(-1)) : -1;

/** Decides a classic game again from its commands, and holds the log to each decision. */
export class Referee {
  #created;
  #log;
  #seating;
  #seats;
  /** @type {string[]} Top first. */
  #deck = [];
  #turn = 0;
  #over = false;

  /**
   * @param {Created} created
   * @param {Reader} log
   */
  constructor(created, log) {
    this.#created = created;
    this.#log = log;
    this.#seating = new Seating(created, log);
    this.#seats = Array.from({ length: created.seats }, () => ({
      slots: /** @type {(string | null)[]} */ ([null, null, null]),
      play: /** @type {Play | null} */ (null),
      score: 0,
    }));
  }

  follow() {
    while (!this.#over) {
      const event = this.#log.next();
      if (event.type === "player_joined") this.#join(event);
      else if (event.type === "player_left") this.#seating.leave(event);
      else if (event.type === "card_played") this.#play(event);
      else if (event.type === "player_resigned") this.#resign(event);
      else if (event.type === "game_aborted") this.#over = true;
      else throw this.#log.fault(`nothing calls for ${event.type} here`);
    }
  }

  /** @param {Joined} event */
  #join(event) {
    const { seats, packs } = this.#created;
    this.#seating.join(event);
    if (!this.#seating.started) return;
    this.#log.expect("deck_restocked", { packs, suits: GAME_SUITS });
    this.#deck = [...(this.#log.expect("deck_shuffled").cards ?? [])];
    for (let i = 0; i < 3 * seats; i++) this.#deal(i % seats, Math.floor(i / seats));
    this.#turn = 1;
  }

  /** @param {Resigned} event */
  #resign(event) {
    this.#seating.resign(event);
    if (this.#seating.conceded) this.#finish();
  }

  /** @param {Played} event */
  #play({ seat: index, slot = 0, card = "", by }) {
    const seat = this.#seats[index];
    const bot = this.#seating.holders[index]?.bot;
    this.#log.require(this.#turn > 0, "the game has not started");
    this.#log.require(!seat.play, "this seat has already played in this turn");
    this.#log.confirm({ turn: this.#turn, card: seat.slots[slot] });
    this.#seating.checkMover({ seat: index, by });
    if (by === "clock" || bot === "highest") {
      const ranks = seat.slots.map(rank);
      this.#log.confirm({ slot: ranks.indexOf(Math.max(...ranks)) });
    }
    seat.play = { seat: index, slot, card };
    seat.slots[slot] = null;
    const plays = this.#seats.flatMap(({ play }) => play ?? []);
    if (plays.length === this.#seats.length) this.#resolve(plays);
  }

  /** @param {Play[]} plays */
  #resolve(plays) {
    const values = plays.map(({ card }) => points(card));
    const most = Math.max(...values);
    const winner = values.indexOf(most) === values.lastIndexOf(most) ? values.indexOf(most) : null;
    this.#log.expect("turn_resolved", { turn: this.#turn, plays, winner });
    if (winner !== null) {
      const won = values.reduce((sum, value) => sum + value);
      const total = (this.#seats[winner].score += won);
      this.#log.expect("score_changed", { seat: winner, points: won, total });
    }
    for (const { seat, slot } of plays) {
      this.#seats[seat].play = null;
      if (this.#deck.length > 0) this.#deal(seat, slot);
    }
    if (this.#turn === Math.floor((52 * this.#created.packs) / plays.length)) this.#finish();
    this.#turn += 1;
  }

  /**
   * @param {number} seat
   * @param {number} slot
   */
  #deal(seat, slot) {
    const card = this.#deck.shift() ?? null;
    this.#log.expect("card_dealt", { seat, slot, card });
    this.#seats[seat].slots[slot] = card;
  }

  #finish() {
    const standing = this.#seats.map(({ score }, seat) =>
      this.#seating.resigned[seat] ? -1 : score,
    );
    const winners = standing.flatMap((score, seat) =>
      score === Math.max(...standing) ? seat : [],
    );
    this.#log.expect("game_finished", { scores: this.#seats.map(({ score }) => score), winners });
    this.#over = true;
  }
}
