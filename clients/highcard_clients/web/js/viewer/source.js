// A viewer shows a game from the server or from a file, and need hardly know which.

/** @import { Feed } from "../net/feed.js" */
/** @import { Created, GameEvent } from "../types.js" */
/** @import { Finding } from "../verdict/checking.js" */
import { loadStyles } from "../ui/parts.js";

/**
 * @typedef {object} Source
 * @property {Created} created
 * @property {() => GameEvent[]} events Those that can be shown.
 * @property {() => Record<string, unknown>[]} record Everything, well formed or not.
 * @property {() => Promise<Finding>} check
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
  check: async () => (await loadReports()).checkServed(feed.game, feed.events),
});

/** The verifier is fetched only when a game is checked. */
export const loadReports = async () =>
  (await Promise.all([import("./report.js"), loadStyles("report")]))[0];
