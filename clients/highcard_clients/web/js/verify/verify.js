// A second verifier, written from docs/format.md. It imports nothing from outside this folder.

/** @import { Created, GameEvent } from "../types.js" */
/** @import { Note } from "./notes.js" */
/** @import { ProvenSeat } from "./seats.js" */
import { checkChain, checkCommitment, checkSeal } from "./chain.js";
import { checkEntropy, checkReceipts } from "./evidence.js";
import { Dispute, Fault, Skipped, byPosition, mismatch } from "./fault.js";
import { checkRules } from "./rules.js";
import { holdersOf, provenSeat } from "./seats.js";
import { wellFormed } from "./shapes.js";
import { checkShuffles } from "./shuffles.js";
import { unprovenOf } from "./unproven.js";

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {"passed" | "failed" | "skipped"} outcome
 * @property {string} detail Gives no result away unless the check failed.
 * @property {number | null} position The event to blame.
 * @property {boolean} [disputed]
 *
 * @typedef {object} Report
 * @property {Check["outcome"]} outcome Skipped: nothing failed, but not everything was checked.
 * @property {Check[]} checks
 * @property {Check | null} firstFailure
 * @property {boolean} disputed It fails only on a player's word, which a stranger cannot weigh.
 * @property {string | null} signer The key of a seal that verifies.
 * @property {boolean} signerKnown
 * @property {boolean} rulesChecked Only the classic game's can be: any other's are a program.
 * @property {{code: string, message: string}[]} unproven
 *
 * @typedef {object} Expectations
 * @property {string} [game]
 * @property {string[]} [keys] Those that the visitor trusts.
 * @property {Note[]} [notes] A player's receipts of this game.
 * @property {(game: string, head: string, signer: string) => Promise<string>} [ledger]
 *
 * @typedef {object} Findings What the checks are given, and what each leaves for the next.
 * @property {GameEvent[]} events
 * @property {boolean} whole Whether these are all the events, and not only the readable ones.
 * @property {string[]} keys
 * @property {Note[]} notes
 * @property {string | null} signer
 * @property {string | null} secret Once it has matched the commitment.
 * @property {ProvenSeat[]} seats
 */

/**
 * The event to blame is the earliest at which any check fails, as in `highcard audit`.
 * @param {Record<string, unknown>[]} objects
 * @param {Expectations} expected
 * @returns {Promise<Report>}
 */
export async function verify(objects, { game, keys = [], notes = [], ledger }) {
  const { events, fault } = wellFormed(objects);
  const created = /** @type {Created | undefined} */ (events[0]);
  /** @type {Findings} */
  const found = { events, whole: !fault, keys, notes, signer: null, secret: null, seats: [] };
  const checks = [
    await run("Format", () => {
      if (fault) throw fault;
      if (game && created?.game !== game) throw mismatch(1, "game", game, created?.game);
      return "Every event has exactly the fields that it should.";
    }),
  ];
  for (const [name, check] of created ? checksOf(created, found) : []) {
    checks.push(await run(name, check));
  }
  const { signer } = found;
  const head = events.at(-1)?.hash;
  if (ledger && created && head && signer && !earliestFailure(checks)) {
    checks.push(await run("Ledger", () => ledger(created.game, head, signer)));
  }
  const firstFailure = earliestFailure(checks);
  // A false seat proof counts for nothing, and takes nothing from the record.
  const complete = checks.every(({ name, outcome }) => outcome === "passed" || name === "Names");
  return {
    outcome: firstFailure ? "failed" : complete ? "passed" : "skipped",
    checks,
    firstFailure,
    disputed:
      Boolean(firstFailure) && checks.every((one) => one.outcome !== "failed" || one.disputed),
    signer,
    signerKnown: signer !== null && keys.includes(signer),
    rulesChecked: created?.format !== 2,
    unproven: created && !firstFailure ? unprovenOf(created, events, found) : [],
  };
}

/**
 * @param {Created} created
 * @param {Findings} found
 * @returns {[string, () => string][]}
 */
function checksOf(created, found) {
  const { events, notes } = found;
  const needWhole = () => {
    if (!found.whole) throw new Skipped("Checked only as far as the events can be read.");
  };
  const offers = holdersOf(events).filter(({ entropy }) => entropy?.startsWith("seat1:"));
  const record = {
    Chain() {
      checkChain(events);
      needWhole();
      return "Each event's hash covers it and everything before it.";
    },
    Seal() {
      needWhole();
      found.signer = checkSeal(created, events);
      return `Signed by ${found.signer}`;
    },
    Commitment() {
      found.secret = checkCommitment(created, events);
      return "The secret revealed at the end is the one promised at the start.";
    },
    Shuffle: () => checkShuffles(created, events, found.secret),
    [created.format === 2 ? "Table" : "Rules"]() {
      checkRules(created, events, found.whole);
      return created.format === 2
        ? "No card came from nowhere, each move was one that its seat was offered and bears any signature that it needs, and the scores add up."
        : "Every deal, play and score was decided again, and agrees.";
    },
  };
  const names = {
    Names() {
      found.seats = offers.map((joined) => provenSeat(created, joined));
      const findings = found.seats.map(({ name, key }) =>
        key
          ? `${name} signed for the seat with the key ${key}.`
          : `${name}'s proof is not for this game and name, and does not count.`,
      );
      if (found.seats.some(({ key }) => !key)) throw new Skipped(findings.join(" "));
      return findings.join(" ");
    },
  };
  const own = {
    "Your share of the shuffle"() {
      needWhole();
      checkEntropy(created, events, notes);
      return "The server committed to its secret first, and the log holds the random share that you sent after that.";
    },
    "Your receipts"() {
      if (!found.secret) throw new Skipped("They cannot be checked without the right secret.");
      checkReceipts(events, found.secret, notes);
      const early = notes.some(({ type }) => type === "unfinished") ? " They stop early." : "";
      return `The log agrees with your plays, and with what the server signed as you played.${early}`;
    },
  };
  return Object.entries({ ...record, ...(offers[0] && names), ...(notes[0] && own) });
}

/** @param {Check[]} checks */
function earliestFailure(checks) {
  const failures = checks.filter(({ outcome }) => outcome === "failed");
  return failures.sort(byPosition).at(0) ?? null;
}

/**
 * @param {string} name
 * @param {() => string | Promise<string>} check
 * @returns {Promise<Check>}
 */
async function run(name, check) {
  try {
    return { name, outcome: "passed", detail: await check(), position: null };
  } catch (error) {
    if (error instanceof Fault) {
      const { message: detail, position } = error;
      return { name, outcome: "failed", detail, position, disputed: error instanceof Dispute };
    }
    if (!(error instanceof Skipped)) throw error;
    return { name, outcome: "skipped", detail: error.message, position: null };
  }
}
