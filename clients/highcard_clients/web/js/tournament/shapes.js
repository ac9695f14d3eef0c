// The shapes of docs/tournaments.md.

/**
 * @typedef {object} TournamentSummary
 * @property {string} id
 * @property {string} title
 * @property {"round-robin" | "swiss" | "arena"} format
 * @property {"waiting" | "playing" | "finished" | "aborted"} status
 * @property {number} entrants
 * @property {number} round
 * @property {number} planned_rounds
 * @property {string} ruleset
 * @property {string} ruleset_title
 * @property {import("../types.js").Options} options
 * @property {number} seats
 * @property {boolean} takes_entries
 * @property {boolean} paused
 * @property {"points" | "play" | null} won_on
 * @property {number} packs
 * @property {number} clock
 * @property {number} wait
 * @property {boolean} unlisted
 * @property {boolean} imported
 * @property {string} created_at
 * @property {string[] | null} winners
 * @property {string | null} reason
 */

/**
 * @typedef {{
 *   name: string, rank: number, points: number, play: number, games: number, wins: number,
 *   ties: number, losses: number, forfeits: number, byes: number, bot: string | null,
 *   verified: boolean, withdrawn: "withdrew" | "removed" | "dropped" | null, away: boolean,
 *   resting: boolean
 * }} Standing
 * @typedef {{
 *   names: string[], game: string | null, status: TournamentSummary["status"],
 *   points: number[] | null, scores: number[] | null, forfeits: string[], reason: string | null
 * }} Pairing
 * @typedef {{round: number, pairings: Pairing[], bye: string | null}} Round
 * @typedef {{names: string[], points: number[], games: number}} Match
 * @typedef {TournamentSummary & {
 *   standings: Standing[], rounds: Round[], matches: Match[], forfeit_in: number | null,
 *   next_round_in: number | null
 * }} View
 * @typedef {View & {heardAt: number}} Tournament
 */

export {};
