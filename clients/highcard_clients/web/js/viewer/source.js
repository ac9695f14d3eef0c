// A viewer shows a game from the server or from a file, and need hardly know which.

/** @import { Feed } from "../net/feed.js" */
/** @import { Created, GameEvent } from "../types.js" */
/** @import { Report } from "../verify/verify.js" */
import { seatAt } from "../net/seats.js";
import { knownKey } from "../ui/server-key.js";
import { verify } from "../verify/verify.js";

/**
 * @typedef {object} Source
 * @property {Created} created
 * @property {() => GameEvent[]} events Those that can be shown.
 * @property {() => Record<string, unknown>[]} record Everything, well formed or not.
 * @property {() => Promise<Report>} check
 * @property {Feed} [feed]
 * @property {File} [file]
 * @property {HTMLElement} [notice] Stays above every view of the game.
 * @property {boolean} [failed] The record fails its check, so it has no result to show.
 */

/**
 * @param {Feed} feed
 * @returns {Source}
 */
export const servedSource = (feed) => ({
  feed,
  get created() {
    return /** @type {Created} */ (feed.events[0]);
  },
  events: () => feed.events,
  record: () => feed.events,
  check: () =>
    verify(feed.events, { game: feed.game, serverKey: knownKey(), evidence: seatAt(feed.game) }),
});
