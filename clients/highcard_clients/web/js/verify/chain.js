// The chain of hashes, the seal on its head, and the commitment to the secret.

/** @import { Created, GameEvent } from "../types.js" */
import { Fault, Skipped, mismatch } from "./fault.js";
import { canonical, isSigned, mix, sha256, toHex, utf8 } from "./hashing.js";

/** @param {GameEvent[]} events */
export function checkChain(events) {
  let head = new Uint8Array(32);
  for (const [index, event] of events.entries()) {
    const position = index + 1;
    if (event.seq !== position) throw mismatch(position, "seq", position, event.seq);
    head = sha256(head, utf8(canonical({ ...event, hash: undefined, seal: undefined })));
    if (toHex(head) !== event.hash) throw mismatch(position, "the hash", toHex(head), event.hash);
    if (index > 0 && event.at < events[index - 1].at) {
      throw new Fault(position, "its time is before that of the event before it");
    }
  }
}

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @returns {string} The key that sealed the game.
 */
export function checkSeal(created, events) {
  const { seal, hash = "" } = events[events.length - 1];
  if (!seal) throw new Fault(null, "the last event has no seal");
  if (!isSigned(seal, "highcard seal v1", created.game, events.length, hash)) {
    throw new Fault(null, "the seal's signature is not that key's, for this game and hash");
  }
  return seal.key;
}

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @returns {string} The secret.
 */
export function checkCommitment(created, events) {
  const ending = events.findLast((event) => "secret" in event);
  if (!ending) throw new Skipped("The log does not reveal the server's secret.");
  const { secret, seq } = ending;
  if (toHex(mix("highcard commitment v1", created.game, secret)) !== created.commitment) {
    throw new Fault(seq, "this is not the secret that the server committed to");
  }
  return secret;
}
