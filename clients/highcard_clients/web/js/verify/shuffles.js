// Make each shuffle again, and compare it with the recorded deck.

/** @import { Created, GameEvent } from "../types.js" */
/** @import { Bytes } from "./hashing.js" */
import { mismatch } from "./fault.js";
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
 * @param {string} secret
 * @returns {Promise<{shuffles: number, contributors: number}>}
 */
export async function checkShuffles(created, events, secret) {
  /** @type {string[]} */
  const entropy = Array(created.kind === "game" ? created.seats : 0).fill("");
  /** @type {string[]} */
  let deck = [];
  let round = 0;
  for (const [index, event] of events.entries()) {
    if (event.type === "player_joined") entropy[event.seat] = event.entropy ?? "";
    if (event.type === "deck_restocked") deck = freshDeck(event);
    if (event.type !== "deck_shuffled") continue;
    if (created.seed === undefined) {
      await fair(deck, await mix("highcard shuffle v1", secret, created.game, round, ...entropy));
    } else {
      await SEEDED[created.shuffle](deck, (created.seed + round) % 2 ** 32);
    }
    const [expected, found] = [deck.toReversed(), event.cards ?? []];
    for (let i = 0; i < Math.max(expected.length, found.length); i++) {
      if (expected[i] !== found[i])
        throw mismatch(index + 1, `card ${i + 1}`, expected[i], found[i]);
    }
    round += 1;
  }
  return { shuffles: round, contributors: entropy.filter(Boolean).length };
}

/** @type {(deck: string[], i: number, j: number) => void} */
const swap = (deck, i, j) => void ([deck[i], deck[j]] = [deck[j], deck[i]]);

/**
 * @param {string[]} deck
 * @param {Bytes} key
 */
async function fair(deck, key) {
  const words = wordsOf(key);
  for (let size = deck.length; size >= 2;) {
    const { value: word } = await words.next();
    if (word >= 2 ** 32 - (2 ** 32 % size)) continue;
    swap(deck, size - 1, word % size);
    size -= 1;
  }
}

/**
 * @param {Bytes} key
 * @returns {AsyncGenerator<number, never>}
 */
async function* wordsOf(key) {
  for (let block = 0; ; block++) {
    const view = new DataView((await sha256(key, u32(block))).buffer);
    for (let offset = 0; offset < 32; offset += 4) yield view.getUint32(offset);
  }
}

/** @type {Record<Created["shuffle"], (deck: string[], seed: number) => Promise<void> | void>} */
const SEEDED = {
  fair: async (deck, seed) => fair(deck, await mix("highcard seed v1", seed)),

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
