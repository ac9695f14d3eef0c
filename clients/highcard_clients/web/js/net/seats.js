// The seats that this browser holds, each with its token and the evidence for an audit.

/** @import { Evidence, GameEvent, Move, NewTable } from "../types.js" */
import { recall, remember } from "../storage.js";

/**
 * @typedef {Evidence & {
 *   name: string, token: string, unsent?: Move, ended?: boolean, rematchOf?: string,
 *   tournament?: string, coversTo?: number, takenElsewhere?: boolean, sought?: boolean
 * }} Seat
 */

const SEATS_KEPT = 80;
// Long games are kept fewer, so that the next one fits in the 5 MB that browsers allow.
const CHARACTERS_KEPT = 3_800_000;

/** @param {Uint8Array} bytes */
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

export const randomHex = () => toHex(crypto.getRandomValues(new Uint8Array(32)));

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

/** @type {(move: {turn?: number, prompt?: number}, other?: Move | null) => boolean} */
export const isSameTurn = ({ turn, prompt }, other) =>
  other?.turn === turn && other?.prompt === prompt;

/** @param {Seat | null} seat */
export function noteEnded(seat) {
  if (seat && !seat.ended) keepSeat(Object.assign(seat, { ended: true }));
}

/**
 * A name's key, or a link from the organiser, takes a tournament's seat on another device. Then a
 * move that this browser did not make proves nothing against the server. Its evidence stops there.
 * @param {Seat} held
 * @param {GameEvent[]} events
 * @param {() => Promise<boolean>} hasOtherDevice
 */
export async function noteOtherDevices(held, events, hasOtherDevice) {
  const foreign = events.find((event) => {
    if (!("seat" in event) || event.seat !== held.seat) return false;
    if (event.type === "player_resigned") return !held.resigned;
    if (!("by" in event) || event.by !== "player") return false;
    return !held.plays.some((sent) => isSameTurn(event, sent));
  });
  if (foreign && (await hasOtherDevice()))
    keepSeat(Object.assign(held, { coversTo: foreign.seq - 1 }));
}

/** @returns {Seat[]} The newest first. */
export const unfinishedSeats = () =>
  (recall("seats") ?? []).map(seatAt).filter((/** @type {Seat?} */ seat) => seat && !seat.ended);

/**
 * Prepare to join. The entropy is made only now, when the server is already committed.
 * @param {NewTable} table
 * @param {string} name
 * @param {Partial<Seat>} [reserved] With the token for which a seat there is kept.
 */
export function claimSeat({ game, commitment }, name, reserved) {
  /** @type {string[]} */
  const games = [
    game,
    ...(recall("seats") ?? []).filter((/** @type {string} */ id) => id !== game),
  ];
  let size = 0;
  const tooMany = games.findIndex(
    (id, i) => i === SEATS_KEPT || (size += JSON.stringify(seatAt(id)).length) > CHARACTERS_KEPT,
  );
  if (tooMany > 0) games.splice(tooMany).forEach(forgetSeat);
  remember("seats", games);
  remember("name", name);
  const secrets = { token: randomHex(), entropy: randomHex() };
  const nothingYet = { seat: null, receipts: [], plays: [], resigned: false };
  keepSeat({ game, commitment, name, ...secrets, ...nothingYet, ...reserved });
}

/**
 * The file that `highcard audit --receipts` reads. It holds no token.
 * @param {Seat} held
 * @param {number} [heard] The last event that the page has.
 */
export function receiptsFile({ game, commitment, key, seat, entropy, ended, ...sent }, heard = 0) {
  const seqs = [...sent.plays, ...sent.receipts].map((note) => note.seq ?? 0);
  const seq = sent.coversTo ?? (ended ? null : Math.max(heard, ...seqs));
  const notes = [
    { type: "commitment", commitment, key },
    ...(sent.takenElsewhere ? [] : [{ type: "seated", seat, entropy }]),
    ...sent.plays.map((play) => ({ type: play.choice ? "move" : "play", seat, ...play })),
    ...(sent.resigned ? [{ type: "resign", seat }] : []),
    ...sent.receipts.map((receipt) => ({ type: "receipt", receipt })),
    ...(seq === null ? [] : [{ type: "unfinished", seat, seq }]),
  ];
  return new Blob(notes.map((note) => `${JSON.stringify({ game, ...note })}\n`));
}
