// A second verifier, written from docs/format.md. It imports nothing from outside this folder.

/** @import { Created, Evidence, GameEvent } from "../types.js" */
import { checkChain, checkCommitment, checkSeal } from "./chain.js";
import { checkEntropy, checkReceipts } from "./evidence.js";
import { Fault, mismatch } from "./fault.js";
import { checkRules } from "./rules.js";
import { wellFormed } from "./shapes.js";
import { checkShuffles } from "./shuffles.js";

/**
 * @typedef {object} Check
 * @property {string} name
 * @property {"passed" | "failed" | "skipped"} outcome
 * @property {string} detail Gives no result away unless the check failed.
 * @property {number | null} position The event to blame.
 *
 * @typedef {object} Report
 * @property {Check["outcome"]} outcome Skipped: nothing failed, but not everything was checked.
 * @property {Check[]} checks
 * @property {Check | null} firstFailure
 * @property {boolean} signerKnown
 * @property {string[]} unproven
 *
 * @typedef {{game?: string, serverKey?: string | null, evidence?: Evidence | null}} Expectations
 */

class Skipped extends Error {}

/**
 * @param {Record<string, unknown>[]} objects
 * @param {Expectations} expected
 * @returns {Promise<Report>}
 */
export async function verify(objects, expected) {
  const { events, fault } = wellFormed(objects);
  /** @type {string[]} */
  const unproven = [];
  const checks = [
    await run("Format", () => {
      if (fault) throw fault;
      const { game } = objects[0];
      if (expected.game && game !== expected.game) throw mismatch(1, "game", expected.game, game);
      return "Every event has exactly the fields that it should.";
    }),
    await run("Chain", async () => {
      if (events.length === 0) throw new Skipped("No event could be read.");
      needCrypto();
      await checkChain(events);
      if (fault) throw new Skipped("It holds as far as the events can be read.");
      return "Each event's hash covers it and everything before it.";
    }),
  ];
  // Where the bytes themselves were changed, whatever else fails is only a symptom.
  const damage = earliestFailure(checks);
  if (!fault) {
    for (const [name, check] of checksOf(events, expected.evidence, unproven)) {
      checks.push(await run(name, check));
    }
  }
  const firstFailure = damage ?? earliestFailure(checks);
  const complete = checks.every(({ outcome }) => outcome === "passed");
  const outcome = firstFailure ? "failed" : complete ? "passed" : "skipped";
  const signerKnown = events.at(-1)?.seal?.key === expected.serverKey;
  if (!signerKnown) unproven.unshift("Who signed it: the key is not this server's, as known here.");
  return { outcome, checks, firstFailure, signerKnown, unproven };
}

/**
 * @param {GameEvent[]} events
 * @param {Expectations["evidence"]} evidence
 * @param {string[]} unproven
 * @returns {Generator<[string, () => string | Promise<string>]>}
 */
function* checksOf(events, evidence, unproven) {
  const created = /** @type {Created} */ (events[0]);
  const secret = () => {
    needCrypto();
    const ending = events.find((event) => "secret" in event);
    if (!ending) throw new Skipped("The log does not reveal the server's secret.");
    return ending.secret;
  };
  yield [
    "Seal",
    async () => {
      needCrypto();
      return `Signed by ${await checkSeal(created, events)}`;
    },
  ];
  yield [
    "Commitment",
    async () => {
      await checkCommitment(created, secret(), events.length);
      return "The secret revealed at the end is the one promised at the start.";
    },
  ];
  yield [
    "Shuffle",
    async () => {
      const { shuffles, contributors } = await checkShuffles(created, events, secret());
      if (shuffles === 0) return "The deck was never shuffled.";
      if (created.seed !== undefined) {
        unproven.push("That nobody knew the deck: the shuffle was seeded.");
        return `The deck is the ${created.shuffle} shuffle of seed ${created.seed}.`;
      }
      if (contributors > 0)
        return `The deck follows from the secret and the entropy of ${contributors} of the players.`;
      unproven.push("That the server did not choose the deck: no player gave entropy.");
      return "The deck follows from the secret.";
    },
  ];
  yield [
    "Rules",
    () => {
      checkRules(created, events);
      return "Every deal, play and score was decided again, and agrees.";
    },
  ];
  if (!evidence || evidence.seat === null) return;
  yield [
    "Your entropy",
    () => {
      checkEntropy(created, events, evidence);
      return "The log holds the commitment that you saw and the entropy that you sent after it.";
    },
  ];
  yield [
    "Your receipts",
    async () => {
      await checkReceipts(events, secret(), evidence);
      return "The log agrees with your plays, and with what the server signed as you played.";
    },
  ];
}

/** @param {Check[]} checks */
function earliestFailure(checks) {
  const failures = checks.filter(({ outcome }) => outcome === "failed");
  return failures.sort((a, b) => (a.position ?? 1e9) - (b.position ?? 1e9)).at(0) ?? null;
}

function needCrypto() {
  if (!isSecureContext)
    throw new Skipped("This page is not a secure context, so it has no WebCrypto.");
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
      return { name, outcome: "failed", detail: error.message, position: error.position };
    }
    const tooOld = error instanceof DOMException && error.name === "NotSupportedError";
    if (!tooOld && !(error instanceof Skipped)) throw error;
    const detail = tooOld ? "This browser cannot check Ed25519 signatures." : error.message;
    return { name, outcome: "skipped", detail, position: null };
  }
}
