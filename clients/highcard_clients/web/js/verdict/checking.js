// Verifying a game with what this browser knows: its keys, its receipts and the server's ledger.

/** @import { Note } from "../verify/notes.js" */
/** @import { Report } from "../verify/verify.js" */
/** @import { Papers } from "./server-ledger.js" */
import { receiptsFile, seatAt } from "../net/seats.js";
import { checkServerKey, trustedKeys } from "../ui/server-key.js";
import { Skipped } from "../verify/fault.js";
import { checkInclusion, parseProof, signerOf } from "../verify/ledger.js";
import { readNotes } from "../verify/notes.js";
import { verify } from "../verify/verify.js";
import { checkServersLedger } from "./server-ledger.js";

/**
 * @typedef {Report & Papers & {game?: string, fromFile?: boolean, newKey?: string}} Finding
 * `newKey` is the server's, while the visitor has not trusted it.
 */

/**
 * @param {string} game
 * @param {Record<string, unknown>[]} events
 * @returns {Promise<Finding>}
 */
export async function checkServed(game, events) {
  const shown = await checkServerKey();
  const trusted = trustedKeys();
  const newKey = shown && !trusted.includes(shown) ? shown : undefined;
  /** @type {Papers} */
  const papers = {};
  const report = await verify(events, {
    game,
    keys: trusted,
    notes: await ownNotes(game),
    ledger: (_, head) =>
      checkServersLedger({ game, head, trusted, others: newKey ? [newKey] : [] }, papers),
  });
  return { ...report, ...papers, game, newKey };
}

/**
 * Nothing of a file is sent anywhere, not even its id.
 * @param {Record<string, unknown>[]} record
 * @param {{notes: Note[], proof: string | null}} beside What was opened with it.
 * @returns {Promise<Finding>}
 */
export async function checkFile(record, { notes, proof }) {
  if (trustedKeys().length === 0) await checkServerKey();
  const keys = trustedKeys();
  /** @type {(game: string, head: string, signer: string) => Promise<string>} */
  const ledger = async (game, head, signer) => {
    const parsed = parseProof(proof ?? "");
    await checkInclusion(parsed, game, head);
    await signerOf(parsed.checkpoint, [...keys, signer]).catch(() => {
      throw new Skipped("The proof's checkpoint is signed by no key that this browser knows.");
    });
    return `The game is entry ${parsed.index} in the ledger ${parsed.checkpoint.origin}.`;
  };
  const report = await verify(record, {
    keys,
    notes: notes.length > 0 ? notes : await ownNotes(String(record[0].game)),
    ledger: proof === null ? undefined : ledger,
  });
  return { ...report, fromFile: true };
}

/** @param {string} game */
async function ownNotes(game) {
  const seat = seatAt(game);
  if (!seat || seat.seat === null) return [];
  // Unlike a copy that was saved early, this browser's own record has every play that it sent.
  return readNotes(receiptsFile({ ...seat, ended: true }));
}
