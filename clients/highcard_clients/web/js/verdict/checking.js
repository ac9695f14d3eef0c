// Verifying a game with what this browser knows: its keys, its receipts and the server's ledger.

/** @import { Note } from "../verify/notes.js" */
/** @import { Report } from "../verify/verify.js" */
/** @import { Papers } from "./server-ledger.js" */
import { receiptsFile, seatAt } from "../net/seats.js";
import { keepEvidence } from "../ui/kept-evidence.js";
import { checkServerKey, trustedKeys } from "../ui/server-key.js";
import { Skipped } from "../verify/fault.js";
import { checkInclusion, parseProof, signerOf } from "../verify/ledger.js";
import { readNotes } from "../verify/notes.js";
import { verify } from "../verify/verify.js";
import { checkServersLedger } from "./server-ledger.js";

/**
 * @typedef {Report & Papers & {game?: string, fromFile?: boolean, newKey?: string, kept?: {stored: boolean}}} Finding
 * `newKey` is the server's, while the visitor has not trusted it. `kept` says that the game
 * failed for a player, whose copy is now kept as evidence.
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
  const notes = await ownNotes(game);
  const report = await verify(events, {
    game,
    keys: trusted,
    notes,
    ledger: (_, head) =>
      checkServersLedger({ game, head, trusted, others: newKey ? [newKey] : [] }, papers),
  });
  const finding = { ...report, ...papers, game, newKey };
  const { firstFailure, disputed } = report;
  // Without a signed proof, a ledger's fault leaves nothing that an audit could show.
  if (!firstFailure || notes.length === 0 || (firstFailure.name === "Ledger" && !papers.proof)) {
    return finding;
  }
  const stored = keepEvidence(game, {
    fault: firstFailure.detail,
    signed: !disputed && report.signer !== null,
    archive: asLines(events),
    receipts: asLines(notes),
    proof: papers.proof,
  });
  return { ...finding, kept: { stored } };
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
    checkInclusion(parsed, game, head);
    if (!signerOf(parsed.checkpoint, [...keys, signer])) {
      throw new Skipped("The proof's checkpoint is signed by no key that this browser knows.");
    }
    return `The game is entry ${parsed.index} in the ledger ${parsed.checkpoint.origin}.`;
  };
  const report = await verify(record, {
    keys,
    notes: notes.length > 0 ? notes : await ownNotes(String(record[0].game)),
    ledger: proof === null ? undefined : ledger,
  });
  // This browser's own notes are no stranger's word.
  return { ...report, disputed: report.disputed && notes.length > 0, fromFile: true };
}

/** @param {string} game */
async function ownNotes(game) {
  const seat = seatAt(game);
  if (!seat || seat.seat === null) return [];
  // Unlike a copy that was saved early, this browser's own record has every play that it sent.
  return readNotes(receiptsFile({ ...seat, ended: true }));
}

/** @param {object[]} objects */
const asLines = (objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join("");
