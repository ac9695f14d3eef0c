// Hold the log to what a player saw and sent while the game ran.

/** @import { Created, Evidence, GameEvent } from "../types.js" */
import { Fault, mismatch } from "./fault.js";
import { isSigned, mix, toHex } from "./hashing.js";

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @param {Evidence} evidence
 */
export function checkEntropy(created, events, { commitment, seat, entropy }) {
  if (created.commitment !== commitment) {
    throw mismatch(1, "the commitment that you saw before joining", commitment, created.commitment);
  }
  const joins = events.filter((event) => event.type === "player_joined");
  const joined = joins.findLast((event) => event.seat === seat);
  if (joined?.entropy !== entropy) {
    throw mismatch(joined?.seq ?? 1, "your entropy", entropy, joined?.entropy);
  }
}

/**
 * @param {GameEvent[]} events
 * @param {string} secret
 * @param {Evidence} evidence
 */
export async function checkReceipts(events, secret, { game, seat, receipts, plays, resigned }) {
  for (const event of events) {
    if (!("seat" in event) || event.seat !== seat) continue;
    if (event.type === "player_resigned" && !resigned) {
      throw new Fault(event.seq, "you did not resign");
    }
    if (event.type !== "card_played") continue;
    const sent = plays.filter(({ turn }) => turn === event.turn);
    const own = sent.some(({ slot, card }) => slot === event.slot && card === event.card);
    if (event.by === "player" ? !own : sent.some(({ seq }) => seq)) {
      throw new Fault(event.seq, `this is not what you played in turn ${event.turn}`);
    }
  }
  for (const receipt of receipts) {
    const { seq, head } = receipt;
    const hash = events[seq - 1]?.hash;
    if (!(await isSigned(receipt, "highcard receipt v1", game, seq, head))) {
      throw new Fault(null, `the receipt for event ${seq} has a false signature`);
    }
    if (!hash) throw new Fault(events.length, `the server signed for event ${seq}, which is gone`);
    if (toHex(await mix("highcard blind v1", secret, seq, hash)) !== head) {
      throw new Fault(seq, "the server signed a different history up to here during the game");
    }
  }
}
