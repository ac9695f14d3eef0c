// What /api/players gives.

/**
 * @typedef {[number, number]} Interval
 * @typedef {{name: string, games: number, wins: number, ties: number, play: number | null, play_interval: Interval | null}} Results
 * @typedef {Results & {key: string, rating: number, rating_interval: Interval, provisional: boolean, ruleset: string}} RatedPlayer
 * @typedef {{players: RatedPlayer[], total: number}} Leaderboard
 * @typedef {{at: string, rating: number, interval: Interval}} RatingAt
 * @typedef {{name: string, bot: string | null, key: string | null, score: number, resigned: boolean}} Opponent
 * @typedef {{id: string, ended_at: string, outcome: "win" | "tie" | "loss", score: number, resigned: boolean, play: number | null, opponents: Opponent[], rating: number | null}} PlayedGame
 * @typedef {RatedPlayer & {history: RatingAt[], head_to_head: Results[], against_bots: Results[], recent: PlayedGame[], changed_hands: {at: string}[], ratings: RatedPlayer[]}} Profile
 * @typedef {(ruleset: string) => string} Titles
 */

export {};
