// The shapes of docs/format.md and docs/protocol.md. A hidden field is an optional one.

/** @import { TournamentSummary, View } from "./tournament/shapes.js" */

/**
 * @typedef {{key: string, signature: string}} Seal
 * @typedef {{seq: number, head: string, key: string, signature: string}} Receipt
 * @typedef {{seat: number, slot: number, card: string}} Play
 * @typedef {{seq: number, at: string, hash?: string, seal?: Seal}} Stamp
 */

/**
 * @typedef {Stamp & {
 *   type: "game_created", game: string, kind: "game" | "deal" | "deck", format: number,
 *   rules: number, seats: number, packs: number, bots: number, shuffle: "fair" | "gcc" | "msvc",
 *   seed?: number, repeat_packs?: number, clock_ms: number, pace_ms: number, unlisted: boolean,
 *   open: boolean, commitment: string
 * }} Created
 * @typedef {Stamp & {
 *   type: "player_joined", seat: number, name: string, bot?: string, entropy?: string
 * }} Joined
 * @typedef {Stamp & {type: "player_left", seat: number, name: string}} Left
 * @typedef {Stamp & {type: "player_resigned", seat: number, name: string}} Resigned
 * @typedef {Stamp & {type: "deck_restocked", packs: number, suits: string[]}} Restocked
 * @typedef {Stamp & {type: "deck_shuffled", cards?: string[]}} Shuffled
 * @typedef {Stamp & {type: "card_dealt", seat: number, slot: number, card?: string}} Dealt
 * @typedef {Stamp & {
 *   type: "card_played", seat: number, turn: number, slot?: number, card?: string,
 *   by: "player" | "bot" | "clock"
 * }} Played
 * @typedef {Stamp & {
 *   type: "turn_resolved", turn: number, plays: Play[], winner: number | null
 * }} Resolved
 * @typedef {Stamp & {type: "score_changed", seat: number, points: number, total: number}} Scored
 * @typedef {Stamp & {
 *   type: "game_finished", scores: number[], winners: number[], secret: string
 * }} Finished
 * @typedef {Stamp & {type: "game_aborted", reason: string, secret: string}} Aborted
 * @typedef {Finished | Aborted} Ending
 * @typedef {Created | Joined | Left | Resigned | Restocked | Shuffled | Dealt | Played | Resolved
 *   | Scored | Ending} GameEvent
 */

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {Created["kind"]} kind
 * @property {"waiting" | "playing" | "finished" | "aborted"} status
 * @property {{
 *   seat: number, name: string, bot: string | null, resigned: boolean, verified?: boolean
 * }[]} players
 * @property {number} seats
 * @property {number} packs
 * @property {number} clock
 * @property {boolean} unlisted
 * @property {string} commitment
 * @property {number} turns
 * @property {number | null} turns_played
 * @property {number[] | null} scores
 * @property {number[] | null} winners
 * @property {string} created_at
 * @property {string | null} ended_at
 * @property {string | null} signer
 * @property {boolean} imported
 * @property {number[]} [connected] The seats whose players are at a waiting table.
 */

/**
 * @typedef {{games: Summary[], cursor: string | null}} Page
 * @typedef {{game: string, commitment: string}} NewTable
 * @typedef {{
 *   create: NewTable, rematch: NewTable, get: {table: Summary, key: string, reserved_for?: string[]},
 *   join: {seat: number, seq: number}, watch: {seq: number}, play: {seq: number},
 *   list: Page, lobby: Page, leave: object, resign: object, unwatch: object, ping: object,
 *   claim: object, create_tournament: {tournament: string}, enter: {name: string},
 *   withdraw: object, add_bot: object, remove_entrant: object, start_tournament: object,
 *   cancel_tournament: object, watch_tournament: object, unwatch_tournament: object,
 *   get_tournament: {summary: TournamentSummary, name: string | null},
 *   list_tournaments: {tournaments: TournamentSummary[], cursor: string | null}
 * }} Replies
 * @typedef {{
 *   game: string, connected: number[], watching: number, turn: number,
 *   seconds_left: number | null, rematch: string | null, absent?: number[], expires_in?: number,
 *   reserved?: boolean, tournament?: string
 * }} TablePush
 * @typedef {{
 *   events: {game: string, events: GameEvent[], receipt?: Receipt | null}, table: TablePush,
 *   unseated: {game: string}, error: {game: string, error: {code: string, message: string}}, lobby: Page,
 *   tournament: {tournament: string, view: View}
 * }} Pushes
 */

/**
 * @typedef {{turn: number, seat: number, points: number}} Swing
 * @typedef {{
 *   turns: number, scores: number[], deal: number[], play: number[], best: number[],
 *   expected: number[][], best_slots: number[][], swings: Swing[], clock_plays: number[][],
 *   cut_short: boolean, headline: string
 * }} Review
 */

/**
 * What a player knows without trusting the server's log.
 * @typedef {object} Evidence
 * @property {string} game
 * @property {string} commitment Seen before the entropy was sent.
 * @property {string} [key] The server's key at that time.
 * @property {string} entropy
 * @property {number | null} seat Null until the server has given one.
 * @property {Receipt[]} receipts
 * @property {{turn: number, slot: number, card: string, seq?: number}[]} plays
 * @property {boolean} resigned
 */

export {};
