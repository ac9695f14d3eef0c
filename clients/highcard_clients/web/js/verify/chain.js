// The chain of hashes, the seal on its head, and the commitment to the secret.

/** @import { Created, GameEvent } from "../types.js" */
import { Fault, mismatch } from "./fault.js";
import { canonical, isSigned, mix, sha256, toHex, utf8 } from "./hashing.js";

/** @param {GameEvent[]} events */
export async function checkChain(events) {
  let head = new Uint8Array(32);
  for (const [index, event] of events.entries()) {
    const position = index + 1;
    if (event.seq !== position) throw mismatch(position, "seq", position, event.seq);
    head = await sha256(head, utf8(canonical({ ...event, hash: undefined, seal: undefined })));
    if (toHex(head) !== event.hash) throw mismatch(position, "the hash", toHex(head), event.hash);
    if (index > 0 && event.at < events[index - 1].at) {
      throw new Fault(position, "its time is before that of the event before it");
    }
  }
}

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @returns {Promise<string>} The key that sealed the game.
 */
export async function checkSeal(created, events) {
  const early = events.slice(0, -1).findIndex((event) => event.seal);
  if (early >= 0) throw new Fault(early + 2, "this event comes after the seal");
  const { seal, seq, hash = "" } = events[events.length - 1];
  if (!seal) throw new Fault(events.length, "the last event has no seal: the log may be cut short");
  if (!(await isSigned(seal, "highcard seal v1", created.game, seq, hash))) {
    throw new Fault(events.length, "the signature is not that key's, for this game and hash");
  }
  return seal.key;
}

/**
 * @param {Created} created
 * @param {string} secret
 * @param {number} position Of the event that revealed it.
 */
export async function checkCommitment(created, secret, position) {
  if (toHex(await mix("highcard commitment v1", created.game, secret)) !== created.commitment) {
    throw new Fault(position, "this is not the secret that the server committed to");
  }
}
