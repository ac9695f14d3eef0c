// What a player can do at a table. Whatever is sent is noted first, as evidence.

/** @import { Feed } from "./feed.js" */
import { claimSeat, forgetSeat, keepSeat, seatAt } from "./seats.js";

/**
 * @param {Feed} feed
 * @param {string} name
 */
export function join(feed, name) {
  const { game, summary } = feed;
  if (summary && !seatAt(game)) claimSeat({ game, commitment: summary.commitment }, name);
  feed.sit();
}

/** @param {Feed} feed */
export async function leave(feed) {
  await feed.request("leave");
  forgetSeat(feed.game);
  feed.held = feed.seat = null;
  feed.changed();
}

/**
 * @param {Feed} feed
 * @param {{turn: number, slot: number, card: string}} move
 */
export async function play(feed, move) {
  const { turn, slot } = move;
  note(feed, (held) => held.plays.push(move));
  feed.sending = move;
  feed.changed();
  try {
    const { seq } = await feed.request("play", { turn, slot });
    note(feed, ({ plays }) => Object.assign(plays.findLast((p) => p.turn === turn) ?? {}, { seq }));
  } catch (error) {
    if (feed.sending === move) feed.sending = null;
    feed.changed();
    throw error;
  }
}

/** @param {Feed} feed */
export async function resign(feed) {
  note(feed, (held) => (held.resigned = true));
  await feed.request("resign");
}

/**
 * @param {Feed} feed
 * @returns {Promise<string>} The new game, where a seat is now claimed.
 */
export async function rematch(feed) {
  const table = await feed.request("rematch");
  if (feed.held && !seatAt(table.game)) claimSeat(table, feed.held.name);
  return table.game;
}

/**
 * @param {Feed} feed
 * @param {(held: import("./seats.js").Seat) => void} change
 */
function note({ held }, change) {
  if (!held) return;
  change(held);
  keepSeat(held);
}
