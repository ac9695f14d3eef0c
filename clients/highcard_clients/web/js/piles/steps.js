// Turn the events of any ruleset into pictures of the table: one for each thing that the eye
// should follow. Where a step begins never depends on what is hidden, so a link means the same
// step to everyone.

/** @import { Frame } from "../game/frames.js" */
/** @import { Asked, Created, GameEvent, Moved, NoteSet, PileMade, Summary } from "../types.js" */
import { FACE_DOWN } from "../game/cards.js";
import { applyToSeats, openingFrame } from "../game/frames.js";

/**
 * @typedef {{card: string, by?: number}} Placed `by` is the seat that played it to a shared pile.
 *
 * @typedef {object} Pile
 * @property {string} id
 * @property {string} name
 * @property {number | undefined} seat
 * @property {PileMade["seen_by"]} seenBy
 * @property {PileMade["look"]} look
 * @property {Placed[]} cards From the bottom up.
 * @property {{card: string, to?: number}[]} shown
 * @property {string[]} fresh What has joined its cards since its owner last moved.
 *
 * @typedef {{source: Pile, target: Pile, cards: string[]}} Transfer With the piles as they were.
 *
 * @typedef {object} Layout
 * @property {Map<string, Pile>} piles
 * @property {NoteSet[]} notes
 * @property {(Asked | undefined)[]} prompts By seat, those that are open.
 * @property {{points: number[], totals: number[]}[]} sheet
 * @property {Transfer | null} swept The last cards that were played, and then cleared away.
 * @property {boolean} tricks Whether played cards have ever lain there while a seat was asked.
 *
 * @typedef {object} News What led to a step.
 * @property {Moved | null} move
 * @property {Transfer[]} transfers
 * @property {GameEvent[]} remarks Notes, announcements, scores, cards shown and resignations.
 *
 * @typedef {Frame & Layout & News} Step
 *
 * @typedef {number | "all" | "public"} Eyes Whose view of the table it is.
 */

/** Keeps up with a growing log, without reading it all again. */
export class Steps {
  /** @type {Step[]} */
  all = [];
  /** @type {GameEvent[] | null} */
  #events = null;
  #read = 0;
  #names = "";

  /**
   * @param {GameEvent[]} events
   * @param {Summary | null} [summary] The server's. It has a stand-in for a name that is masked.
   */
  follow(events, summary) {
    const names = String(summary?.players.map(({ name }) => name));
    if (events !== this.#events || names !== this.#names) {
      [this.#events, this.#names, this.#read] = [events, names, 0];
      const frame = openingFrame(/** @type {Created} */ (events[0]));
      const layout = {
        piles: new Map(),
        notes: [],
        prompts: [],
        sheet: [],
        swept: null,
        tricks: false,
      };
      this.all = [{ ...frame, turn: -1, ...layout, move: null, transfers: [], remarks: [] }];
    }
    for (const event of events.slice(this.#read)) {
      let step = this.all[this.all.length - 1];
      if (beginsStep(step, event)) this.all.push((step = following(step, event)));
      applyToSeats(step, event, summary);
      apply(step, event);
    }
    this.#read = events.length;
    return this.all;
  }
}

/**
 * @param {Pile} pile
 * @param {Eyes} eyes
 */
export const sees = ({ seenBy, seat, look }, eyes) =>
  seenBy === "everyone" ||
  (seenBy === "owner" && seat === eyes) ||
  (eyes === "all" && (seenBy === "owner" || look !== "stack"));

/** @param {Pile} pile Whether it is a spread to which seats have played, such as a trick. */
export const isPlayedTo = ({ look, cards }) =>
  look === "spread" && cards.some(({ by }) => by !== undefined);

/** @param {string} id */
const nameIn = (id) => id.split(":")[0];

/**
 * @param {Step} step
 * @param {GameEvent} event
 */
function beginsStep({ move, transfers, remarks, started }, event) {
  if (event.type === "move_made") return true;
  if (event.type === "game_finished" || event.type === "game_aborted") return started;
  const [first] = transfers;
  if (event.type === "cards_shown") return Boolean(first);
  if (event.type !== "cards_moved") return false;
  if (remarks.some(({ type }) => type === "scores_changed" || type === "cards_shown")) return true;
  if (!first) return !move;
  // A deal, or a pass all round, is many events and one sight.
  return first.source.name !== nameIn(event.source) || first.target.name !== nameIn(event.target);
}

/**
 * @param {Step} step
 * @param {GameEvent} event
 * @returns {Step}
 */
const following = (step, { at }) => ({
  ...step,
  time: Date.parse(at),
  seats: step.seats.map((seat) => ({ ...seat })),
  piles: new Map(step.piles),
  prompts: [...step.prompts],
  resignations: [],
  move: null,
  transfers: [],
  remarks: [],
});

/**
 * A file that fails its check is shown too, so an event may name a pile that is not there.
 * @param {Step} step
 * @param {GameEvent} event
 */
function apply(step, event) {
  const { piles, seats } = step;
  switch (event.type) {
    case "player_joined":
      step.started = seats.every(({ name }) => name !== null);
      step.time = Date.parse(event.at);
      seats[event.seat].idle = true;
      return;
    case "pile_made": {
      const { pile: id, seat, seen_by: seenBy, look } = event;
      const cards = cardsOf(event).map((card) => ({ card }));
      piles.set(id, { id, name: nameIn(id), seat, seenBy, look, cards, shown: [], fresh: [] });
      return;
    }
    case "pile_shuffled":
      return change(step, event.pile, ({ cards }) => ({
        cards: (event.cards ?? cards.map(() => FACE_DOWN)).map((card) => ({ card })),
        shown: [],
      }));
    case "cards_moved": {
      const [source, target] = [piles.get(event.source), piles.get(event.target)];
      return source && target && transfer(step, { source, target, cards: cardsOf(event) });
    }
    case "seat_asked":
      if (!step.prompts.some(Boolean)) step.turn += 1;
      step.prompts[event.seat] = event;
      step.tricks ||= [...piles.values()].some(isPlayedTo);
      seats[event.seat].idle = false;
      return;
    case "move_made":
      return answer(step, event);
    case "cards_shown":
      change(step, event.pile, ({ shown }) => ({
        shown: [...shown, ...(event.cards ?? []).map((card) => ({ card, to: event.to }))],
      }));
      break;
    case "note_set": {
      const at = step.notes.findIndex(
        ({ name, seat }) => name === event.name && seat === event.seat,
      );
      const kept = event.value === undefined ? [] : [event];
      step.notes = at < 0 ? [...step.notes, ...kept] : step.notes.toSpliced(at, 1, ...kept);
      break;
    }
    case "scores_changed":
      step.sheet = [...step.sheet, event];
      seats.forEach((seat, i) => (seat.score = event.totals[i] ?? seat.score));
      break;
    case "game_finished":
    case "game_aborted":
      step.prompts = [];
      for (const seat of seats) Object.assign(seat, { idle: true, chosen: null });
      return;
    case "announced":
    case "player_resigned":
      break;
    default:
      return;
  }
  step.remarks.push(event);
}

/** @param {{count: number, cards?: string[]}} event */
const cardsOf = ({ count, cards }) => cards ?? Array(count).fill(FACE_DOWN);

/**
 * @param {Step} step
 * @param {string} id
 * @param {(pile: Pile) => Partial<Pile>} changes
 */
function change({ piles }, id, changes) {
  const pile = piles.get(id);
  if (pile) piles.set(id, { ...pile, ...changes(pile) });
}

/**
 * @param {Step} step
 * @param {Moved} move
 */
function answer(step, move) {
  const player = step.seats[move.seat];
  const late = move.by === "clock" && !player.resigned;
  step.move = move;
  step.prompts[move.seat] = undefined;
  player.idle = true;
  player.chosen = {};
  player.timeoutsInARow = late ? player.timeoutsInARow + 1 : 0;
  if (!step.prompts.some(Boolean)) for (const seat of step.seats) seat.chosen = null;
  for (const { id, seat } of step.piles.values()) {
    if (seat === move.seat) change(step, id, () => ({ fresh: [] }));
  }
}

/**
 * @param {Step} step
 * @param {Transfer} moved
 */
function transfer(step, moved) {
  const { source, target, cards } = moved;
  const left = [...source.cards];
  for (const code of cards) {
    const known = left.findLastIndex(({ card }) => card === code);
    // Where neither is found, -1 takes the top card.
    left.splice(known >= 0 ? known : left.findLastIndex(({ card }) => card === FACE_DOWN), 1);
  }
  // Once a card has left in secret, it could have been any that was shown.
  const open = target.seenBy === "everyone";
  const shown = open ? source.shown.filter(({ card }) => !cards.includes(card)) : [];
  const by = target.seat === undefined ? source.seat : undefined;
  change(step, source.id, () => ({ cards: left, shown }));
  change(step, target.id, (pile) => ({
    cards: [...pile.cards, ...cards.map((card) => ({ card, by }))],
    fresh: pile.cards.length > 0 ? cards : [],
  }));
  step.transfers.push(moved);
  if (isPlayedTo(source) && left.length === 0) step.swept = moved;
}
