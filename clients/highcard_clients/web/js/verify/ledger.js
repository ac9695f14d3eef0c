// Proofs and checkpoints, in C2SP's formats tlog-proof, tlog-checkpoint and signed-note.

/** @import { Bytes } from "./hashing.js" */
import { Fault } from "./fault.js";
import { fromHex, isSigned, mix, sha256, toHex, utf8 } from "./hashing.js";
import { includes } from "./merkle.js";

/**
 * @typedef {{origin: string, size: number, root: Bytes, text: string}} Checkpoint
 * @typedef {{entry: Bytes, index: number, path: Bytes[], checkpoint: Checkpoint}} Proof
 */

const PROOF = /^c2sp\.org\/tlog-proof@v1\nextra (\S+)\nindex (\d{1,15})\n((?:\S{44}\n)*)\n([^]+)/;
const CHECKPOINT = /^([^\s+]+)\n(\d{1,15})\n(\S{44})\n(?:.+\n)*\n(?:\u2014 \S+ \S+\n)+$/;

/** @param {string} text */
function fromBase64(text) {
  try {
    return Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
  } catch {
    throw new Fault(null, "the proof is damaged: a part of it is not base64");
  }
}

/**
 * @param {string} text
 * @returns {Proof}
 */
export function parseProof(text) {
  const [, entry, index, path, rest] =
    `${text.trim().replace(/\r\n?/g, "\n")}\n`.match(PROOF) ?? [];
  if (!rest) throw new Fault(null, "the proof is cut short or malformed");
  return {
    entry: fromBase64(entry),
    index: Number(index),
    path: path.split("\n").slice(0, -1).map(fromBase64),
    checkpoint: parseCheckpoint(rest),
  };
}

/**
 * @param {string} text
 * @returns {Checkpoint}
 */
export function parseCheckpoint(text) {
  const [, origin, size, root] = text.match(CHECKPOINT) ?? [];
  if (!root) throw new Fault(null, "the checkpoint is cut short or malformed");
  return { origin, size: Number(size), root: fromBase64(root), text };
}

/**
 * @param {Checkpoint} checkpoint
 * @param {string[]} keys
 * @returns {Promise<string>} The one of these keys that signed it.
 */
export async function signerOf({ origin, text }, keys) {
  const [body, signatures] = text.split("\n\n");
  for (const line of signatures.trim().split("\n")) {
    const [, name, encoded] = line.split(" ");
    if (name !== origin) continue;
    const signed = toHex(fromBase64(encoded));
    for (const key of keys) {
      const id = toHex(await sha256(utf8(`${origin}\n\x01`), fromHex(key))).slice(0, 8);
      const signature = signed.slice(8);
      if (signed.startsWith(id) && (await isSigned({ key, signature }, body, ""))) return key;
    }
  }
  throw new Fault(null, "the checkpoint is not signed by the server's key");
}

/**
 * @param {Proof} proof
 * @param {string} game
 * @param {string} head The hash of its last event.
 */
export async function checkInclusion({ entry, index, path, checkpoint }, game, head) {
  if (!(await includes(checkpoint, index, entry, path))) {
    throw new Fault(null, "the proof's hashes do not lead to the root of its checkpoint");
  }
  const fields = fieldsOf(entry);
  if (fields?.type !== "game_sealed" || fields.ref !== toHex(await mix("highcard ref v1", game))) {
    throw new Fault(null, "the proof is not this game's");
  }
  if (fields.head !== head) throw new Fault(null, "the ledger holds another history of this game");
}

/** @param {Bytes} entry */
function fieldsOf(entry) {
  try {
    return JSON.parse(new TextDecoder().decode(entry));
  } catch {
    return null;
  }
}
