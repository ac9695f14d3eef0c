// Check that the settings agree with each other, and that the events follow from them.

/** @import { Created, GameEvent } from "../types.js" */
import { PileReferee } from "./piles.js";
import { Reader } from "./reader.js";
import { Referee } from "./referee.js";
import { freshDeck } from "./shuffles.js";

const DEALER_SUITS = ["Clubs", "Diamonds", "Hearts", "Spades"];

/**
 * @param {Created} created
 * @param {GameEvent[]} events
 * @param {boolean} whole
 */
export function checkRules(created, events, whole) {
  const log = new Reader(events, whole);
  checkSettings(created, log);
  if (created.format === 2) new PileReferee(created, log).follow();
  else if (created.kind === "game") new Referee(created, log).follow();
  else checkDealing(created, log);
  log.expectEnd();
}

/**
 * @param {Created} created
 * @param {Reader} log
 */
function checkSettings({ kind = "game", seats, bots, seed, shuffle = "fair" }, log) {
  const seeded = seed !== undefined;
  log.require(seeded || shuffle === "fair", `the ${shuffle} shuffle needs a seed`);
  log.confirm({ open: kind !== "game" || seeded || bots === seats });
  if (kind !== "deck") log.confirm({ repeat_packs: undefined });
  if (kind === "deck") log.confirm({ seats: 1 });
  if (kind !== "game") return log.confirm({ bots: 0 });
  log.require(seats >= 2 && bots <= seats, `a game cannot have ${seats} seats and ${bots} bots`);
  log.require(!seeded || seats - bots <= 1, "a seeded game has at most one remote seat");
}

/**
 * @param {Created} created
 * @param {Reader} log
 */
function checkDealing({ seats, packs, repeat_packs }, log) {
  const dealOut = (/** @type {string[]} */ cards) =>
    cards.forEach((card, i) =>
      log.expect("card_dealt", { seat: i % seats, slot: Math.floor(i / seats), card }),
    );
  const first = log.next();
  if (first.type === "game_aborted") return;
  for (const [round, count] of (repeat_packs ? [packs, repeat_packs] : [packs]).entries()) {
    const stock = { packs: count, suits: DEALER_SUITS };
    if (round === 0) log.confirm({ type: "deck_restocked", ...stock });
    else log.expect("deck_restocked", stock);
    dealOut(freshDeck(stock).reverse());
    log.expect("deck_restocked", stock);
    dealOut(log.expect("deck_shuffled").cards ?? []);
  }
  log.expect("game_finished", { scores: [], winners: [] });
}
