// The seats that this browser holds, each with its token and the evidence for an audit.

/** @import { Evidence, NewTable } from "../types.js" */
import { recall, remember } from "../storage.js";

/** @typedef {Evidence & {name: string, token: string}} Seat */

// At their longest, this many games' receipts fit in the 5 MB that browsers allow.
const SEATS_KEPT = 80;

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {string} game
 * @returns {Seat | null}
 */
export const seatAt = (game) => recall(`seat.${game}`);

/**
 * @param {Seat} seat
 * @returns {boolean} Whether it will survive a reload.
 */
export const keepSeat = (seat) => remember(`seat.${seat.game}`, seat);

/** @param {string} game */
export const forgetSeat = (game) => remember(`seat.${game}`, null);

/**
 * Prepare to join. The entropy is made only now, when the server is already committed.
 * @param {NewTable} table
 * @param {string} name
 */
export function claimSeat({ game, commitment }, name) {
  /** @type {string[]} */
  const games = [
    game,
    ...(recall("seats") ?? []).filter((/** @type {string} */ id) => id !== game),
  ];
  games.splice(SEATS_KEPT).forEach(forgetSeat);
  remember("seats", games);
  remember("name", name);
  const secrets = { token: randomHex(), entropy: randomHex() };
  const nothingYet = { seat: null, receipts: [], plays: [], resigned: false };
  keepSeat({ game, commitment, name, ...secrets, ...nothingYet });
}

/**
 * The file that `highcard audit --receipts` reads. It holds no token.
 * @param {Evidence} evidence
 */
export function receiptsFile({ game, commitment, key, seat, entropy, ...sent }) {
  const notes = [
    { type: "commitment", commitment, key },
    { type: "seated", seat, entropy },
    ...sent.plays.map((play) => ({ type: "play", seat, ...play })),
    ...(sent.resigned ? [{ type: "resign", seat }] : []),
    ...sent.receipts.map((receipt) => ({ type: "receipt", receipt })),
  ];
  return new Blob(notes.map((note) => `${JSON.stringify({ game, ...note })}\n`));
}
