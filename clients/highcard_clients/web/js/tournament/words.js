/** @import { Pairing, Tournament, TournamentSummary } from "./shapes.js" */
import { counted, isolated, listed, signed } from "../game/words.js";
import { isClassic } from "../net/rulesets.js";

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
export function stageText({ status, format, round, planned_rounds, paused }) {
  if (status === "playing" && format === "arena") return "Under way";
  if (status === "playing")
    return `Round ${Math.max(round, 1)} of ${planned_rounds}${paused ? " · paused" : ""}`;
  return { waiting: "Taking entries", finished: "Finished", aborted: "Cancelled" }[status];
}

/** @param {TournamentSummary} tournament */
export function winnersText({ winners }) {
  if (!winners) return "";
  if (winners.length === 0) return "Nobody wins";
  if (winners.length > 3) return `${winners.length} entrants share first place`;
  return `${listed(winners)} ${winners.length > 1 ? "share first place" : "wins"}`;
}

/** @param {TournamentSummary} tournament What breaks ties. */
export const tieBreakOf = (tournament) => (isClassic(tournament) ? "play" : "margin");

/** @param {Tournament} tournament That has finished. */
export function wonOnText(tournament) {
  const { won_on, winners, standings } = tournament;
  const [first, next] = [standings[0], standings[winners?.length ?? 0]];
  if (!won_on) return "";
  const points = `${pointsText(first.points)} ${first.points === 1 ? "point" : "points"}`;
  const tieBreak = tieBreakOf(tournament);
  if (winners && winners.length > 1) return `They are level on ${points}, and on ${tieBreak} too.`;
  if (won_on === "points") return `With ${points}. No tie-break was needed.`;
  // As many decimals as it takes to tell them apart.
  const digits = [0, 1, 2].find((n) => signed(first.play, n) !== signed(next.play, n)) ?? 6;
  const margins = `${signed(first.play, digits)} against ${signed(next.play, digits)}`;
  return `Level with ${isolated(next.name)} on ${points}, and ahead on the tie-break, ${tieBreak}: ${margins}.`;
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
