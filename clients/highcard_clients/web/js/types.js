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
 *   open: boolean, commitment: string, ruleset?: string, ruleset_version?: number,
 *   ruleset_sha256?: string, title?: string, lowest_wins?: boolean, options?: Options
 * }} Created Format 2 has the fields from `ruleset` on, in place of `kind`, `packs` and `shuffle`.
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
 *   type: "game_finished", scores: number[], winners: number[], secret: string, places?: number[]
 * }} Finished
 * @typedef {Stamp & {type: "game_aborted", reason: string, secret: string}} Aborted
 * @typedef {Finished | Aborted} Ending
 * @typedef {Created | Joined | Left | Resigned | Restocked | Shuffled | Dealt | Played | Resolved
 *   | Scored | Ending | PileEvent} GameEvent
 */

/**
 * @typedef {Record<string, boolean | number | string>} Options
 * @typedef {Stamp & {count: number, cards?: string[]}} Cards
 * @typedef {Cards & {
 *   type: "pile_made", pile: string, seat?: number, seen_by: "nobody" | "everyone" | "owner",
 *   look: "hand" | "stack" | "spread"
 * }} PileMade
 * @typedef {Stamp & {type: "pile_shuffled", pile: string, cards?: string[]}} PileShuffled
 * @typedef {Cards & {type: "cards_moved", source: string, target: string}} CardsMoved
 * @typedef {Cards & {type: "cards_shown", pile: string, to?: number}} CardsShown
 * @typedef {Stamp & {
 *   type: "seat_asked", seat: number, kind: string, text?: string, choices?: string[], count?: number
 * }} Asked
 * @typedef {Stamp & {
 *   type: "move_made", seat: number, prompt: number, kind: string, choice?: string[],
 *   by: Played["by"], signature?: string
 * }} Moved
 * @typedef {Stamp & {type: "note_set", name: string, seat?: number, value?: string}} NoteSet
 * @typedef {Stamp & {type: "announced", text: string, seat?: number}} Announced
 * @typedef {Stamp & {type: "scores_changed", points: number[], totals: number[]}} ScoresChanged
 * @typedef {Stamp & {type: "ruleset_replaced"}} Replaced
 * @typedef {PileMade | PileShuffled | CardsMoved | CardsShown | Asked | Moved | NoteSet | Announced
 *   | ScoresChanged | Replaced} PileEvent
 *
 * @typedef {{
 *   type: string, default: Options[string], help: string, min?: number, max?: number,
 *   choices?: string[]
 * }} Option
 * @typedef {{
 *   name: string, title: string, version: number, min_seats: number, max_seats: number,
 *   usual_seats: number, lowest_wins: boolean, strategies: string[], usual_strategy: string,
 *   text: string, options: Record<string, Option>
 * }} Ruleset
 */

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {Created["kind"]} kind
 * @property {string} ruleset
 * @property {string} title
 * @property {Options} options
 * @property {boolean} [lowest_wins]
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
 *   move: {seq: number}, fill: object, seek: NewTable,
 *   list: Page, lobby: Page, leave: object, resign: object, unwatch: object, ping: object,
 *   claim: object, create_tournament: {tournament: string}, enter: {name: string},
 *   withdraw: object, add_bot: object, remove_entrant: object, start_tournament: object,
 *   cancel_tournament: object, watch_tournament: object, unwatch_tournament: object,
 *   sit_out: object, readmit: object, add_organiser: object, pause_tournament: object,
 *   resume_tournament: object,
 *   get_tournament: {
 *     summary: TournamentSummary, name: string | null, organiser: boolean,
 *     stand_in: string | null, readmitted: boolean
 *   },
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
 * A play of the classic game, or the answer to a prompt in any other.
 * @typedef {{turn: number, slot: number, card: string, prompt?: undefined, choice?: undefined}
 *   | {prompt: number, choice: string[], turn?: undefined, slot?: undefined}} Move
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
 * @property {(Move & {seq?: number})[]} plays
 * @property {boolean} resigned
 */

export {};
