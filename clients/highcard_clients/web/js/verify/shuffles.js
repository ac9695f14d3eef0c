// Make each shuffle again, and compare it with the recorded deck.

/** @import { Created, GameEvent } from "../types.js" */
/** @import { Bytes } from "./hashing.js" */
import { Fault, Skipped, mismatch } from "./fault.js";
import { mix, sha256, u32 } from "./hashing.js";

const FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/**
 * @param {{packs: number, suits: string[]}} stock
 * @returns {string[]} From the bottom up.
 */
export function freshDeck({ packs, suits }) {
  const pack = suits.flatMap((suit) => FACES.map((face) => face + suit[0]));
  return Array(packs).fill(pack).flat();
}

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @param {string | null} secret Null if the log lacks the one that the server committed to.
 * @returns {string} What the deck follows from.
 */
export function checkShuffles(created, events, secret) {
  const { game, kind = "game", seats, seed, shuffle = "fair" } = created;
  /** @type {string[]} */
  const entropy = Array(kind === "game" ? seats : 0).fill("");
  /** @type {string[]} */
  let deck = [];
  let round = 0;
  for (const [index, event] of events.entries()) {
    if (event.type === "player_joined") entropy[event.seat] = event.entropy ?? "";
    if (event.type === "deck_restocked") deck = freshDeck(event);
    if (event.type !== "deck_shuffled" && event.type !== "pile_shuffled") continue;
    // A pile is listed from the bottom up. That these are its cards is for the referee to check.
    if (event.type === "pile_shuffled") deck = (event.cards ?? []).toSorted();
    const found = (event.type === "pile_shuffled" ? event.cards?.toReversed() : event.cards) ?? [];
    if (String(found.toSorted()) !== String(deck.toSorted())) {
      throw new Fault(index + 1, "the deck is not made of whole packs");
    }
    if (seed !== undefined) SEEDED[shuffle](deck, (seed + round) % 2 ** 32);
    else if (!secret) throw new Skipped("Its order cannot be checked without the right secret.");
    else fair(deck, mix("highcard shuffle v1", secret, game, round, ...entropy));
    const wrong = deck.reverse().findIndex((card, i) => card !== found[i]);
    if (wrong >= 0) throw mismatch(index + 1, `card ${wrong + 1}`, deck[wrong], found[wrong]);
    round += 1;
  }
  if (round === 0) return "The deck was never shuffled.";
  if (seed !== undefined) return `The deck is the ${shuffle} shuffle of seed ${seed}.`;
  const contributors = entropy.filter(Boolean).length;
  if (contributors === 0) return "The deck follows from the secret.";
  return `The deck follows from the secret and the random shares of ${contributors} of the players.`;
}

/** @type {(deck: string[], i: number, j: number) => void} */
const swap = (deck, i, j) => void ([deck[i], deck[j]] = [deck[j], deck[i]]);

/**
 * @param {string[]} deck
 * @param {Bytes} key
 */
function fair(deck, key) {
  const words = wordsOf(key);
  for (let size = deck.length; size >= 2;) {
    const { value: word } = words.next();
    if (word >= 2 ** 32 - (2 ** 32 % size)) continue;
    swap(deck, size - 1, word % size);
    size -= 1;
  }
}

/**
 * @param {Bytes} key
 * @returns {Generator<number, never>}
 */
function* wordsOf(key) {
  for (let block = 0; ; block++) {
    const view = new DataView(sha256(key, u32(block)).buffer);
    for (let offset = 0; offset < 32; offset += 4) yield view.getUint32(offset);
  }
}

/** @type {Record<Created["shuffle"], (deck: string[], seed: number) => void>} */
const SEEDED = {
  fair: (deck, seed) => fair(deck, mix("highcard seed v1", seed)),

  gcc(deck, seed) {
    const modulus = 2 ** 31 - 1;
    const x = [seed | 0 || 1];
    for (let i = 1; i <= 30; i++) x[i] = (((16807 * x[i - 1]) % modulus) + modulus) % modulus;
    for (let i = 31; i <= 33; i++) x[i] = x[i - 31];
    for (let i = 34; i < 344 + deck.length; i++) x[i] = (x[i - 31] + x[i - 3]) >>> 0;
    for (let i = 1; i < deck.length; i++) swap(deck, i, (x[343 + i] >>> 1) % (i + 1));
  },

  msvc(deck, seed) {
    let state = seed;
    for (let k = 0; k < deck.length; k++) {
      state = (state * 214013 + 2531011) % 2 ** 32;
      swap(deck, k, ((state >>> 16) % 32768) % deck.length);
    }
  },
};
