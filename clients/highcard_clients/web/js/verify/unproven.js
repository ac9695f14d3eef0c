// What a log cannot prove, even when every check passes. `highcard audit` gives the same codes.

/** @import { Created, GameEvent } from "../types.js" */
/** @import { Note } from "./notes.js" */
/** @import { ProvenSeat } from "./seats.js" */
import { holdersOf } from "./seats.js";

const LIMITS = {
  no_key: "Who sealed it: the key is not one that you trust, and anyone can seal a log.",
  other_key: "That your server sealed it: the receipts show another key than the seal.",
  no_ruleset: "That the game kept to its rules: a browser cannot run them, and highcard audit can.",
  seeded: "A fair deck: the shuffle was seeded, so whoever knew the seed knew every card.",
  no_entropy:
    "A fair deck: no player added a random share, so the server could have picked its secret.",
  no_receipts: "That the players sent these random shares and plays: only receipts show that.",
  receipts_stop: "That you sent the later plays: the receipts were saved before the game ended.",
  name_holder: "That a seat's key is the one that held its name: the server's ledger shows that.",
  bad_seat_proof: "Who sat in a seat whose proof does not hold: it counts as a guest's.",
};

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @param {{signer: string | null, keys: string[], notes: Note[], seats: ProvenSeat[]}} found
 * @returns {{code: string, message: string}[]}
 */
export function unprovenOf(created, events, { signer, keys, notes, seats }) {
  const holders = holdersOf(events);
  const seeded = created.seed !== undefined;
  const shownKeys = notes.map((note) =>
    note.type === "receipt" ? note.receipt.key : note.type === "commitment" && note.key,
  );
  /** @type {Record<string, unknown>} */
  const applies = {
    no_key: signer && !keys.includes(signer),
    other_key: signer && shownKeys.some((key) => key && key !== signer),
    no_ruleset: created.format === 2,
    seeded,
    no_entropy:
      !seeded &&
      events.some(({ type }) => type.endsWith("_shuffled")) &&
      !holders.some(({ entropy }) => entropy),
    no_receipts: notes.length === 0 && holders.some(({ bot }) => !bot),
    receipts_stop: notes.some(({ type }) => type === "unfinished"),
    name_holder: seats.some(({ key }) => key),
    bad_seat_proof: seats.some(({ key }) => !key),
  };
  return Object.entries(LIMITS).flatMap(([code, message]) =>
    applies[code] ? { code, message } : [],
  );
}
