// Which key stands behind each seat that offers a proof.

/** @import { Created, GameEvent, Joined } from "../types.js" */
import { isSigned } from "./hashing.js";

/** @typedef {{seat: number, name: string, key: string | null}} ProvenSeat Null: it is false. */

/**
 * @param {GameEvent[]} events
 * @returns {Joined[]} Those who kept their seats, in seat order.
 */
export function holdersOf(events) {
  /** @type {(Joined | null)[]} */
  const holders = [];
  for (const event of events) {
    if (event.type === "player_joined") holders[event.seat] = event;
    if (event.type === "player_left") holders[event.seat] = null;
  }
  return holders.flatMap((holder) => holder ?? []);
}

/**
 * @param {Created} created
 * @param {Joined} joined
 * @returns {ProvenSeat}
 */
export function provenSeat({ game, commitment }, { seat, name, entropy = "" }) {
  const [, key, signature] = entropy.match(/^seat1:([0-9a-f]{64}):([0-9a-f]{128})$/) ?? [];
  const holds =
    key !== undefined && isSigned({ key, signature }, "highcard seat v1", game, commitment, name);
  return { seat, name, key: holds ? key : null };
}
