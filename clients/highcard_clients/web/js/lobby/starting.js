// The ways to come by a table. Each gives the game's id, with a seat there claimed.

/** @import { Connection } from "../net/connection.js" */
import { identityOf } from "../net/identity.js";
import { loadRulesets } from "../net/rulesets.js";
import { claimSeat, randomHex, seatAt } from "../net/seats.js";

/**
 * Bots whose names leave the player's own free, as a table refuses a name that it already has.
 * @param {string} strategy
 * @param {number} count
 * @param {string} player
 */
export function botsFor(strategy, count, player) {
  const stem = strategy.slice(0, 28);
  const numbered = Array.from({ length: count + 1 }, (_, i) => `${stem}-${i + 1}`);
  return (count === 1 ? [stem, ...numbered] : numbered)
    .filter((name) => name.localeCompare(player, "en", { sensitivity: "base" }) !== 0)
    .slice(0, count)
    .map((name) => ({ strategy, name }));
}

/**
 * @param {Connection} connection
 * @param {object} settings
 * @param {string} player Empty for a table that is only to be watched.
 * @param {AbortSignal} signal
 */
export async function openTable(connection, settings, player, signal) {
  const host = { host: player || undefined, host_key: identityOf(player)?.key };
  const table = await connection.request(
    "create",
    { ...settings, ...host, request: randomHex() },
    signal,
  );
  if (player) claimSeat(table, player);
  return table.game;
}

/**
 * The usual game against the usual bots. They do not mind waiting, so it has no clock.
 * @param {Connection} connection
 * @param {string} ruleset
 * @param {string} player
 * @param {AbortSignal} signal
 */
export async function playBots(connection, ruleset, player, signal) {
  const usual = (await loadRulesets()).find(({ name }) => name === ruleset);
  const bots = usual && botsFor(usual.usual_strategy, usual.usual_seats - 1, player);
  return openTable(connection, { ruleset, bots, clock: 0 }, player, signal);
}

/**
 * @param {Connection} connection
 * @param {string} ruleset
 * @param {string} player
 * @param {AbortSignal} signal
 */
export async function playAnyone(connection, ruleset, player, signal) {
  const table = await connection.request("seek", { ruleset, request: randomHex() }, signal);
  // It may be the table at which this browser already waits.
  if (!seatAt(table.game)) claimSeat(table, player, { sought: true });
  return table.game;
}
