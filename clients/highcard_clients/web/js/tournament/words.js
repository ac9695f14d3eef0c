/** @import { Pairing, Tournament, TournamentSummary } from "./shapes.js" */
import { counted, listed } from "../game/words.js";

export const FORMATS = { "round-robin": "Round robin", swiss: "Swiss", arena: "Arena of bots" };

/** @param {number} points */
export const pointsText = (points) =>
  Number.isInteger(points) ? String(points) : `${Math.floor(points) || ""}½`;

/** @param {number} seconds */
export const durationText = (seconds) =>
  seconds >= 60 && seconds % 60 === 0
    ? counted(seconds / 60, "minute")
    : counted(seconds, "second");

/** @param {TournamentSummary} tournament */
export function stageText({ status, format, round, planned_rounds }) {
  if (status === "playing" && format === "arena") return "Under way";
  if (status === "playing") return `Round ${Math.max(round, 1)} of ${planned_rounds}`;
  return { waiting: "Taking entries", finished: "Finished", aborted: "Cancelled" }[status];
}

/** @param {TournamentSummary} tournament */
export function winnersText({ winners }) {
  if (!winners) return "";
  if (winners.length === 0) return "Nobody wins";
  if (winners.length > 3) return `${winners.length} entrants share first place`;
  return `${listed(winners)} ${winners.length > 1 ? "share first place" : "wins"}`;
}

/**
 * @param {Tournament} tournament
 * @param {string | undefined} name
 * @returns {Pairing | undefined} Theirs in the present round.
 */
export const pairingOf = ({ rounds }, name) =>
  rounds.at(-1)?.pairings.find(({ names }) => names.includes(name ?? ""));

/** @param {Pairing | undefined} pairing */
export const isUnderWay = (pairing) =>
  Boolean(pairing?.game) && (pairing?.status === "waiting" || pairing?.status === "playing");
