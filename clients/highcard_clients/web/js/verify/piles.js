// All that can be checked of format 2 without the game's ruleset: that no card comes from nowhere,
// that each move answers its prompt, and that the scores add up.

/** @import { Asked, CardsMoved, Created, GameEvent, Moved, PileMade } from "../types.js" */
/** @import { Reader } from "./reader.js" */
import { canonical, isSigned } from "./hashing.js";
import { Seating } from "./seating.js";
import { provenSeat } from "./seats.js";

/**
 * @param {string[]} all
 * @param {string[]} some
 * @returns {string[] | null} What is left, or null if it does not hold them all.
 */
function without(all, some) {
  const left = [...all];
  for (const one of some) {
    const at = left.lastIndexOf(one);
    if (at < 0) return null;
    left.splice(at, 1);
  }
  return left;
}

export class PileReferee {
  #created;
  #log;
  #seating;
  /** @type {Map<string, {hidden: boolean, cards: string[]}>} */
  #piles = new Map();
  /** @type {Map<number, Asked>} By seat. */
  #prompts = new Map();
  /** @type {Map<string, string | undefined>} */
  #notes = new Map();
  /** @type {(string | null)[]} The key that each seat has proved. */
  #keys = [];
  /** @type {number[]} */
  #totals;
  #over = false;

  /**
   * @param {Created} created
   * @param {Reader} log
   */
  constructor(created, log) {
    this.#created = created;
    this.#log = log;
    this.#seating = new Seating(created, log);
    this.#totals = Array(created.seats).fill(0);
  }

  follow() {
    const [log, seating] = [this.#log, this.#seating];
    while (!this.#over) {
      const event = log.next();
      if (event.type === "player_joined") {
        seating.join(event);
        this.#keys[event.seat] = provenSeat(this.#created, event).key;
        if (seating.started) this.#runRules();
      } else if (event.type === "player_resigned") {
        seating.resign(event);
        if (seating.conceded) log.expect("game_finished", this.#finish());
      } else if (event.type === "ruleset_replaced") {
        log.require(this.#created.ruleset_sha256, "a built-in ruleset has no file to replace");
      } else if (event.type === "player_left") seating.leave(event);
      else if (event.type === "move_made") this.#move(event);
      else if (event.type === "game_aborted") this.#over = true;
      else throw log.fault(`nothing calls for ${event.type} here`);
    }
  }

  /** @param {Moved} move */
  #move(move) {
    const log = this.#log;
    const { seat, prompt, choice = [], by, signature } = move;
    const asked = this.#prompts.get(seat);
    if (!asked) throw log.fault("this seat has not been asked to move");
    log.confirm({ prompt: asked.seq, kind: asked.kind });
    const offered = choice.length === asked.count && without(asked.choices ?? [], choice);
    log.require(offered, "this is not a choice that the seat was offered");
    this.#seating.checkMover(move);
    const key = by === "player" && this.#keys[seat];
    const { game, commitment } = this.#created;
    if (key) {
      const lines = ["highcard move v1", game, commitment, prompt, canonical(choice)];
      const signed = signature && isSigned({ key, signature }, ...lines);
      log.require(signed, "this move is not signed by the key that holds the seat");
    } else log.confirm({ signature: undefined });
    this.#prompts.delete(seat);
    if (this.#prompts.size === 0) this.#runRules();
  }

  #runRules() {
    const log = this.#log;
    let event = log.nextOfCommand();
    while (event.type !== "seat_asked" && event.type !== "game_finished") {
      this.#apply(event);
      event = log.nextOfCommand();
    }
    if (event.type === "game_finished") return log.confirm(this.#finish());
    this.#ask(event);
    while (log.comesNext("seat_asked")) this.#ask(log.expect("seat_asked"));
  }

  /** @param {Asked} asked */
  #ask(asked) {
    const { seat, choices = [], count = 0 } = asked;
    this.#log.require(!this.#prompts.has(seat), "this seat is asked twice in one turn");
    this.#log.require(count <= choices.length, "it asks for more choices than it offers");
    this.#log.require(
      count > 1 || new Set(choices).size === choices.length,
      "a choice is offered twice",
    );
    this.#prompts.set(seat, asked);
  }

  /** @param {GameEvent} event */
  #apply(event) {
    const log = this.#log;
    const cards = ("cards" in event && event.cards) || [];
    if ("count" in event) log.confirm({ count: cards.length });
    if (event.type === "pile_made") this.#make(event, cards);
    else if (event.type === "cards_moved") this.#transfer(event, cards);
    else if (event.type === "pile_shuffled") {
      const pile = this.#pile(event.pile);
      log.require(without(pile.cards, cards)?.length === 0, "these are not the pile's cards");
      pile.cards = cards;
    } else if (event.type === "cards_shown") {
      log.require(
        without(this.#pile(event.pile).cards, cards),
        "the pile does not hold these cards",
      );
    } else if (event.type === "note_set") {
      const note = canonical([event.name, event.seat ?? null]);
      log.require(this.#notes.get(note) !== event.value, "the note does not change");
      this.#notes.set(note, event.value);
    } else if (event.type === "scores_changed") {
      log.require(event.points.length === this.#totals.length, "it must have points for each seat");
      this.#totals = this.#totals.map((total, seat) => total + event.points[seat]);
      log.confirm({ totals: this.#totals });
    } else if (event.type !== "announced") throw log.fault(`nothing calls for ${event.type} here`);
  }

  /**
   * @param {PileMade} made
   * @param {string[]} cards
   */
  #make({ pile, seat, seen_by }, cards) {
    const [name] = pile.split(":");
    this.#log.confirm({ pile: seat === undefined ? name : `${name}:${seat}` });
    this.#log.require(!this.#piles.has(pile), "there is such a pile already");
    this.#log.require(seen_by !== "owner" || seat !== undefined, "this pile has no owner");
    this.#piles.set(pile, { hidden: seen_by === "nobody", cards });
  }

  /**
   * @param {CardsMoved} moved
   * @param {string[]} cards
   */
  #transfer(moved, cards) {
    const [source, target] = [this.#pile(moved.source), this.#pile(moved.target)];
    this.#log.require(source !== target, "cards cannot move to the pile that they are in");
    const left = without(source.cards, cards);
    if (!left) throw this.#log.fault("the pile does not hold these cards");
    if (source.hidden) this.#log.confirm({ cards: source.cards.slice(-cards.length) });
    source.cards = left;
    target.cards = [...target.cards, ...cards];
  }

  /** @param {string} id */
  #pile(id) {
    const pile = this.#piles.get(id);
    if (!pile) throw this.#log.fault(`there is no pile ${id}`);
    return pile;
  }

  /** @returns {object} What `game_finished` must hold. */
  #finish() {
    const sign = this.#created.lowest_wins ? -1 : 1;
    const merits = this.#totals.map((total, seat) =>
      this.#seating.resigned[seat] ? -Infinity : sign * total,
    );
    const places = merits.map((own) => 1 + merits.filter((other) => other > own).length);
    this.#over = true;
    return {
      scores: this.#totals,
      places,
      winners: places.flatMap((place, seat) => (place === 1 ? seat : [])),
    };
  }
}
