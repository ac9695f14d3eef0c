// The fields of each event, and the values they may take.

/** @import { GameEvent } from "../types.js" */
import { Fault, mismatch, quoted } from "./fault.js";

/**
 * @typedef {(value: any) => boolean} Test
 * @typedef {Record<string, Test>} Shape
 */

const [NEWEST_FORMAT, NEWEST_RULES] = [2, 1];

/** @type {(least: number, most?: number) => Test} */
export const whole =
  (least, most = 2 ** 53) =>
  (value) =>
    Number.isInteger(value) && least <= value && value <= most;
/** @type {(pattern: RegExp) => Test} */
export const text = (pattern) => (value) =>
  typeof value === "string" && value.isWellFormed() && pattern.test(value);
/** @type {(...values: unknown[]) => Test} */
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
/** @type {(test: Test) => Test} */
export const optional = (test) => (value) => value === undefined || test(value);
/** @type {(test: Test) => Test} */
export const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
/** @type {(shape: Shape) => Test} */
export const objectOf = (shape) => (value) => value instanceof Object && !flawIn(value, shape);

export const hex32 = text(/^[0-9a-f]{64}$/);
export const hex64 = text(/^[0-9a-f]{128}$/);
const card = text(/^(?:[2-9AJQK]|10)[CHSD]$/);
const by = oneOf("player", "bot", "clock");
const flag = oneOf(true, false);
// Unicode's categories differ between browsers, and a record must not. So these are fixed lists.
/** @type {(most: number) => Test} */
const inert = (most) =>
  text(RegExp(`^[^\\0-\\x1f\\x7f-\\x9f\\u2028-\\u202e\\u2066-\\u2069]{1,${most}}$`, "u"));
const unspaced = text(/^[^ \xa0\u1680\u180e\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]*$/);
/** @type {Test} */
const name = (value) => inert(32)(value) && unspaced(value) && !value.endsWith("*");
const timeSpelling = text(/^(?!0000)\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/);

/** @type {Shape} */
const STAMP = {
  seq: whole(1),
  type: () => true,
  at: (value) =>
    timeSpelling(value) && new Date(value).toJSON()?.slice(0, 23) === value.slice(0, 23),
  hash: hex32,
  seal: optional(objectOf({ key: hex32, signature: hex64 })),
};

/** @type {Shape} */
const TABLE = {
  game: text(/^[a-z2-7]{16}$/),
  format: whole(1, NEWEST_FORMAT),
  rules: oneOf(NEWEST_RULES),
  seats: whole(1, 10),
  bots: whole(0, 10),
  seed: optional(whole(1, 2 ** 32 - 1)),
  clock_ms: whole(0, 86_400_000),
  pace_ms: whole(0, 60_000),
  unlisted: flag,
  open: flag,
  // One that is malformed matches no secret, which the last event shows.
  commitment: text(/^/),
};

/** @type {Shape} */
const CLASSIC_CREATED = {
  ...TABLE,
  kind: oneOf("game", "deal", "deck"),
  packs: whole(1, 6),
  shuffle: oneOf("fair", "gcc", "msvc"),
  repeat_packs: optional(whole(1, 6)),
};

const signed = whole(-(2 ** 53));
const word = inert(64);
const optionName = text(/^[a-z][a-z0-9_]{0,31}$/);

/** @type {Shape} */
const PILES_CREATED = {
  ...TABLE,
  ruleset: text(/^(?!(?:highcard|any)$)[a-z][a-z0-9_-]{0,31}$/),
  ruleset_version: whole(1),
  ruleset_sha256: optional(hex32),
  title: word,
  lowest_wins: flag,
  house_rules: optional(oneOf(true)),
  options: (options) =>
    options instanceof Object &&
    !Array.isArray(options) &&
    Object.entries(options).every(
      ([key, value]) => optionName(key) && [flag, signed, word].some((test) => test(value)),
    ),
};

/**
 * @param {any} created
 * @returns {Map<unknown, Shape>}
 */
function shapesAfter(created) {
  const seat = whole(0, created.seats - 1);
  const bot = optional(inert(64));
  const shapes = {
    player_joined: { seat, name, bot, entropy: optional(text(/^.{1,256}$/su)) },
    player_left: { seat, name },
    player_resigned: { seat, name },
    game_aborted: { reason: inert(200), secret: hex32 },
    ...(created.format === 2 ? pileShapes(seat) : classicShapes(seat, created.kind)),
  };
  return new Map(Object.entries(shapes));
}

/**
 * @param {Test} seat
 * @param {unknown} kind
 * @returns {Record<string, Shape>}
 */
function classicShapes(seat, kind) {
  const slot = whole(0, kind === "game" ? 2 : 311);
  const turn = whole(1);
  return {
    deck_restocked: { packs: whole(1, 6), suits: listOf(text(/^[A-Za-z]+$/)) },
    deck_shuffled: { cards: listOf(card) },
    card_dealt: { seat, slot, card },
    card_played: { seat, turn, slot, card, by },
    turn_resolved: {
      turn,
      plays: listOf(objectOf({ seat, slot, card })),
      winner: (value) => value === null || seat(value),
    },
    score_changed: { seat, points: whole(0), total: whole(0) },
    game_finished: { scores: listOf(whole(0)), winners: listOf(seat), secret: hex32 },
  };
}

/**
 * @param {Test} seat
 * @returns {Record<string, Shape>}
 */
function pileShapes(seat) {
  const pile = text(/^[a-z][a-z0-9_ -]{0,31}(?::\d)?$/);
  const kind = text(/^[a-z][a-z0-9_ -]{0,31}$/);
  const cards = listOf((value) => value === "JK" || card(value));
  const [owner, count, numbers] = [optional(seat), whole(1), listOf(signed)];
  const seen_by = oneOf("nobody", "everyone", "owner");
  const look = oneOf("hand", "stack", "spread");
  return {
    pile_made: { pile, seat: owner, seen_by, look, count: whole(0), cards },
    pile_shuffled: { pile, cards },
    cards_moved: { source: pile, target: pile, count, cards },
    cards_shown: { pile, to: owner, count, cards },
    seat_asked: { seat, kind, text: inert(200), choices: listOf(word), count },
    move_made: {
      seat,
      prompt: whole(1),
      kind,
      choice: listOf(word),
      by,
      signature: optional(hex64),
    },
    note_set: { name: word, seat: owner, value: optional(word) },
    announced: { text: inert(200), seat: owner },
    scores_changed: { points: numbers, totals: numbers },
    ruleset_replaced: { ruleset_version: whole(1), ruleset_sha256: hex32 },
    game_finished: {
      scores: numbers,
      places: listOf(whole(1)),
      winners: listOf(seat),
      secret: hex32,
    },
  };
}

/**
 * @param {Record<string, unknown>} object
 * @param {Shape} shape
 */
export function flawIn(object, shape) {
  const unknown = Object.keys(object).find((key) => !Object.hasOwn(shape, key));
  if (unknown !== undefined) return `${quoted(unknown)} is not a field of this event`;
  const bad = Object.keys(shape).find((key) => !shape[key](object[key]));
  if (bad === undefined) return null;
  return bad in object ? `${bad} cannot be ${quoted(object[bad])}` : `${bad} is missing`;
}

/** @param {Record<string, unknown>} created */
export const isNewer = ({ format, rules }) =>
  [format, rules].every(Number.isInteger) &&
  (whole(NEWEST_FORMAT + 1)(format) || whole(NEWEST_RULES + 1)(rules));

/**
 * @param {Record<string, unknown>[]} objects
 * @returns {{events: GameEvent[], fault: Fault | null}} The events before the first malformed one.
 */
export function wellFormed(objects) {
  const [created] = objects;
  const shapes = shapesAfter(created);
  const opening = created.format === 2 ? PILES_CREATED : CLASSIC_CREATED;
  const stop = (/** @type {number} */ count, /** @type {Fault | null} */ fault) => ({
    events: /** @type {GameEvent[]} */ (objects.slice(0, count)),
    fault,
  });
  if (isNewer(created)) return stop(0, new Fault(1, "it is from a newer Highcard than this page"));
  if (created.type !== "game_created") {
    return stop(0, mismatch(1, "the first event", "game_created", created.type));
  }
  for (const [index, object] of objects.entries()) {
    const shape = index === 0 ? opening : shapes.get(object.type);
    const flaw = shape
      ? flawIn(object, { ...STAMP, ...shape })
      : `type cannot be ${quoted(object.type)}`;
    if (flaw) return stop(index, new Fault(index + 1, flaw));
    if (object.seal && index < objects.length - 1) {
      return stop(index, new Fault(index + 1, "only the last event may have a seal"));
    }
  }
  return stop(objects.length, null);
}
