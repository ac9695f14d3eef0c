// The fields of each event, and the values they may take.

/** @import { GameEvent } from "../types.js" */
import { Fault, mismatch, quoted } from "./fault.js";

/**
 * @typedef {(value: any) => boolean} Test
 * @typedef {Record<string, Test>} Shape
 */

const VERSION = 1;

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
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
/** @type {(shape: Shape) => Test} */
export const objectOf = (shape) => (value) => value instanceof Object && !flawIn(value, shape);

export const hex32 = text(/^[0-9a-f]{64}$/);
export const hex64 = text(/^[0-9a-f]{128}$/);
const card = text(/^(?:[2-9AJQK]|10)[CHSD]$/);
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
const CREATED = {
  game: text(/^[a-z2-7]{16}$/),
  kind: oneOf("game", "deal", "deck"),
  format: oneOf(VERSION),
  rules: oneOf(VERSION),
  seats: whole(1, 10),
  packs: whole(1, 6),
  bots: whole(0, 10),
  shuffle: oneOf("fair", "gcc", "msvc"),
  seed: optional(whole(1, 2 ** 32 - 1)),
  repeat_packs: optional(whole(1, 6)),
  clock_ms: whole(0, 86_400_000),
  pace_ms: whole(0, 60_000),
  unlisted: flag,
  open: flag,
  // One that is malformed matches no secret, which the last event shows.
  commitment: text(/^/),
};

/**
 * @param {any} created
 * @returns {Map<unknown, Shape>}
 */
function shapesAfter(created) {
  const seat = whole(0, created.seats - 1);
  const slot = whole(0, created.kind === "game" ? 2 : 311);
  const turn = whole(1);
  const bot = optional(inert(64));
  const shapes = {
    player_joined: { seat, name, bot, entropy: optional(text(/^.{1,256}$/su)) },
    player_left: { seat, name },
    player_resigned: { seat, name },
    deck_restocked: { packs: whole(1, 6), suits: listOf(text(/^[A-Za-z]+$/)) },
    deck_shuffled: { cards: listOf(card) },
    card_dealt: { seat, slot, card },
    card_played: { seat, turn, slot, card, by: oneOf("player", "bot", "clock") },
    turn_resolved: {
      turn,
      plays: listOf(objectOf({ seat, slot, card })),
      winner: (/** @type {unknown} */ value) => value === null || seat(value),
    },
    score_changed: { seat, points: whole(0), total: whole(0) },
    game_finished: { scores: listOf(whole(0)), winners: listOf(seat), secret: hex32 },
    game_aborted: { reason: inert(200), secret: hex32 },
  };
  return new Map(Object.entries(shapes));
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
  [format, rules].every(Number.isInteger) && [format, rules].some(whole(VERSION + 1));

/**
 * @param {Record<string, unknown>[]} objects
 * @returns {{events: GameEvent[], fault: Fault | null}} The events before the first malformed one.
 */
export function wellFormed(objects) {
  const [created] = objects;
  const shapes = shapesAfter(created);
  const stop = (/** @type {number} */ count, /** @type {Fault | null} */ fault) => ({
    events: /** @type {GameEvent[]} */ (objects.slice(0, count)),
    fault,
  });
  if (isNewer(created)) return stop(0, new Fault(1, "it is from a newer Highcard than this page"));
  if (created.type !== "game_created") {
    return stop(0, mismatch(1, "the first event", "game_created", created.type));
  }
  for (const [index, object] of objects.entries()) {
    const shape = index === 0 ? CREATED : shapes.get(object.type);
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
