// Which key stands behind each seat that offers a proof.

/** @import { Created, GameEvent, Joined } from "../types.js" */
import { fromHex, isSigned, toHex } from "./hashing.js";

/** @typedef {{seat: number, name: string, key: string | null}} ProvenSeat Null: it is false. */

const PRIME = 2n ** 255n - 19n;
const ORDER_EIGHT = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
// The y of each point of small order. Under such a key one signature fits every statement.
const WEAK = [0n, 1n, PRIME - 1n, ORDER_EIGHT, PRIME - ORDER_EIGHT];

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
 * @returns {Promise<ProvenSeat>}
 */
export async function provenSeat({ game, commitment }, { seat, name, entropy = "" }) {
  const [, key, signature] = entropy.match(/^seat1:([0-9a-f]{64}):([0-9a-f]{128})$/) ?? [];
  const holds =
    key !== undefined &&
    !WEAK.includes((BigInt(`0x${toHex(fromHex(key).reverse())}`) % 2n ** 255n) % PRIME) &&
    (await isSigned({ key, signature }, "highcard seat v1", game, commitment, name));
  return { seat, name, key: holds ? key : null };
}
