// Proofs and checkpoints, in C2SP's formats tlog-proof, tlog-checkpoint and signed-note.

/** @import { Bytes } from "./hashing.js" */
import { Fault } from "./fault.js";
import { fromHex, isSigned, mix, sha256, toHex, utf8 } from "./hashing.js";
import { includes } from "./merkle.js";

/**
 * @typedef {{name: string, id: string, signature: string}} Signature
 * @typedef {{origin: string, size: number, root: Bytes, text: string, signatures: Signature[]}} Checkpoint
 * @typedef {{entry: Bytes, index: number, path: Bytes[], checkpoint: Checkpoint}} Proof
 */

const PROOF =
  /^c2sp\.org\/tlog-proof@v1\nextra (\S+)\nindex (0|[1-9]\d{0,14})\n((?:\S{44}\n)*)\n([^]+)/;
const CHECKPOINT =
  /^([^\n]+)\n(0|[1-9]\d{0,14})\n(\S{43}=)\n(?:[^\n]+\n)*\n((?:\u2014 [^\p{White_Space}+]+ \S+\n)+)$/u;
// Any ASCII control character but a newline, and the marks of bytes that were not UTF-8.
const NOT_IN_A_NOTE = /[^\n -\u{10ffff}]|[\p{Surrogate}\ufffd]/u;
const MOST_SIGNATURES = 100;
const KEY_ID_BYTES = 4;

/** @param {string} text */
function fromBase64(text) {
  // atob would also take it without its padding.
  if (text.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(text)) {
    throw new Fault(null, "the proof is damaged: a part of it is not base64");
  }
  return Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0));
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
  const [, origin, size, root, lines = ""] = text.match(CHECKPOINT) ?? [];
  const signatures = lines.split("\n").slice(0, -1).map(parseSignature);
  const isWhole =
    root && fromBase64(root).length === 32 && signatures.every((one) => one.signature);
  if (!isWhole || NOT_IN_A_NOTE.test(text) || signatures.length > MOST_SIGNATURES) {
    throw new Fault(null, "the checkpoint is cut short or malformed");
  }
  return { origin, size: Number(size), root: fromBase64(root), text, signatures };
}

/** @param {string} line */
function parseSignature(line) {
  const [, name, encoded] = line.split(" ");
  const bytes = fromBase64(encoded);
  const [id, signature] = [bytes.slice(0, KEY_ID_BYTES), bytes.slice(KEY_ID_BYTES)].map(toHex);
  return { name, id, signature };
}

/**
 * Signatures of other keys are passed over, but one that fails under a known key spoils the note.
 * @param {Checkpoint} checkpoint
 * @param {string[]} keys
 * @returns {string | undefined} The first of these keys that signed it.
 */
export function signerOf({ origin, text, signatures }, keys) {
  const body = text.slice(0, text.lastIndexOf("\n\n") + 1);
  const signers = keys.filter((key) => {
    const keyId = toHex(sha256(utf8(`${origin}\n\x01`), fromHex(key)).slice(0, KEY_ID_BYTES));
    const own = signatures.filter(({ name, id }) => name === origin && id === keyId);
    if (own.every(({ signature }) => isSigned({ key, signature }, body))) return own.length > 0;
    throw new Fault(null, "the checkpoint has a false signature in the name of the server's key");
  });
  return signers[0];
}

/**
 * @param {Proof} proof
 * @param {string} game
 * @param {string} head The hash of its last event.
 */
export function checkInclusion({ entry, index, path, checkpoint }, game, head) {
  if (!includes(checkpoint, index, entry, path)) {
    throw new Fault(null, "the proof's hashes do not lead to the root of its checkpoint");
  }
  const fields = fieldsOf(entry);
  if (fields?.type !== "game_sealed" || fields.ref !== toHex(mix("highcard ref v1", game))) {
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
