// What a player can do at a table. Whatever is sent is noted first, as evidence.

/** @import { Frame } from "../game/frames.js" */
/** @import { Feed } from "./feed.js" */
/** @import { Move } from "../types.js" */
/** @import { Seat } from "./seats.js" */
import { Refusal } from "./connection.js";
import { moveSignature } from "./identity.js";
import { claimSeat, forgetSeat, isSameTurn, keepSeat, randomHex, seatAt } from "./seats.js";

const TOO_LATE = "your move came too late: that turn had been played";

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
 * Our hand, if the table waits for a card from it.
 * @param {Feed} feed
 * @param {Frame} latest
 */
export function handToPlay({ seat, sending }, { turn, started, seats }) {
  if (seat === null || !started || sending?.turn === turn + 1) return null;
  return seats[seat].chosen || seats[seat].resigned ? null : seats[seat].slots;
}

/** @param {Feed} feed Whose last play may have been cut off by a reload. */
export function resend(feed) {
  const move = feed.held?.unsent;
  if (move && feed.seat !== null && !isSameTurn(move, feed.sending)) play(feed, move);
}

/**
 * @param {Feed} feed
 * @param {Move} move It is kept until the server answers, so that a reload can send it again.
 */
export async function play(feed, move) {
  note(feed, (held) => {
    if (!isSameTurn(move, held.unsent)) held.plays.push(move);
    held.unsent = move;
  });
  feed.sending = move;
  feed.changed();
  /** @param {Seat} held */
  const settle = (held) => isSameTurn(move, held.unsent) && delete held.unsent;
  try {
    const { seq } = await send(feed, move);
    note(feed, (held) => {
      settle(held);
      Object.assign(held.plays.findLast((sent) => isSameTurn(move, sent)) ?? {}, { seq });
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    note(feed, settle);
    // The game was rewound under this card, and the feed has said so.
    if (feed.sending === null) return;
    if (feed.sending === move) feed.sending = null;
    feed.changed();
    throw error.code === "already_played"
      ? new Refusal({ code: error.code, message: TOO_LATE })
      : error;
  }
}

/**
 * @param {Feed} feed
 * @param {Move} move
 */
async function send(feed, { turn, slot, prompt, choice }) {
  if (!choice) return feed.request("play", { turn, slot });
  const signature = feed.held ? await moveSignature(feed.held, { prompt, choice }) : undefined;
  return feed.request("move", { prompt, choice, signature });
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
  if (feed.displaced) await feed.sit();
  const table = await feed.request("rematch");
  if (feed.held && !seatAt(table.game))
    claimSeat(table, feed.held.name, { token: feed.held.token, rematchOf: feed.game });
  return table.game;
}

/**
 * Open a table like this one, which was given up before it started.
 * @param {Feed} feed
 * @param {AbortSignal} signal
 * @returns {Promise<string>} The new game, where a seat is now claimed.
 */
export async function reopen({ connection, summary, held }, signal) {
  const { ruleset, options, seats, clock, unlisted, players = [] } = summary ?? {};
  const bots = players.flatMap(({ bot, name }) => (bot ? { strategy: bot, name } : []));
  const settings = { ruleset, options, seats, clock, unlisted, bots, request: randomHex() };
  const table = await connection.request("create", settings, signal);
  if (held) claimSeat(table, held.name);
  return table.game;
}

/**
 * @param {Feed} feed
 * @param {(held: Seat) => unknown} change
 */
function note({ held }, change) {
  if (!held) return;
  change(held);
  keepSeat(held);
}
