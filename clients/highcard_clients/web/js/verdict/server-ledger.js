// Holding this server to its ledger: each game is in it, and it only ever grows.

/** @import { Checkpoint } from "../verify/ledger.js" */
import { recall, remember } from "../storage.js";
import { Fault, Skipped } from "../verify/fault.js";
import { checkInclusion, parseCheckpoint, parseProof, signerOf } from "../verify/ledger.js";
import { extendsTree } from "../verify/merkle.js";

/**
 * What a check of the ledger leaves for the visitor to keep.
 * @typedef {object} Papers
 * @property {string} [proof] As the server signed it, whether or not it holds.
 * @property {{kept: string, shown: string}} [conflict] Two checkpoints that cannot both be true.
 */

const PATIENCE_MS = 15_000;

/**
 * @param {{game: string, head: string, trusted: string[], others: string[]}} expected
 * @param {Papers} papers
 * @returns {Promise<string>} What was found.
 */
export async function checkServersLedger({ game, head, trusted, others }, papers) {
  // Read first: another tab may keep a newer one while this one waits for its answer.
  const kept = recall("checkpoint");
  const response = await get(`/games/${game}/proof.tlog-proof`);
  if (response.status === 404) {
    if (kept || (await get("/ledger/checkpoint")).ok) {
      throw new Fault(null, "the server has not entered this game in its ledger");
    }
    throw new Skipped("This server is too old to keep a ledger.");
  }
  if (response.status === 410) throw new Skipped("The server's operator has withdrawn this game.");
  const text = new TextDecoder().decode(await bodyOf(response));
  const proof = parseProof(text);
  const { checkpoint } = proof;
  const signer = signerOf(checkpoint, [...trusted, ...others]);
  if (!signer) throw new Fault(null, "the checkpoint is not signed by the server's key");
  if (kept) await checkGrowth(parseCheckpoint(kept), checkpoint, papers);
  papers.proof = text;
  checkInclusion(proof, game, head);
  if (!trusted.includes(signer)) {
    throw new Skipped("The game is in a ledger, but one signed by a key that you do not trust.");
  }
  if (recall("checkpoint") === kept) keepCheckpoint(checkpoint.text);
  const growth = kept ? ", which extends the one that you saw last" : "";
  return `The game is entry ${proof.index} in the server's ledger of ${checkpoint.size}${growth}.`;
}

/** @param {string} text Of the checkpoint that the server is held to from now on. */
export const keepCheckpoint = (text) => remember("checkpoint", text);

/**
 * @param {Checkpoint} kept
 * @param {Checkpoint} shown
 * @param {Papers} papers
 */
async function checkGrowth(kept, shown, papers) {
  const tiles = async (/** @type {string} */ path) => bodyOf(await get(`/ledger/tile/${path}`));
  if (await extendsTree(shown, kept, tiles)) return;
  papers.conflict = { kept: kept.text, shown: shown.text };
  const [was, now] = [kept, shown].map(({ origin }) => origin.split("/", 2).join("/"));
  let what = "the server has rewritten its ledger";
  if (was !== now) what = "the server has started a new ledger";
  else if (kept.origin !== shown.origin) what = "the server says it was restored from a backup";
  throw new Fault(null, `${what}: entries that it had signed for you are gone or changed`);
}

/** @param {string} path */
const get = (path) =>
  fetch(path, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) }).catch(outOfReach);

/** @param {Response} response */
async function bodyOf(response) {
  if (!response.ok) {
    throw new Skipped(`The server did not show its ledger (HTTP ${response.status}). Try again.`);
  }
  return new Uint8Array(await response.arrayBuffer().catch(outOfReach));
}

/** @returns {never} */
function outOfReach() {
  throw new Skipped("The server's ledger is out of reach. Try again.");
}
