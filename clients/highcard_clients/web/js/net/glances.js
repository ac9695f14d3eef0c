/** @import { Frame } from "../game/frames.js" */
/** @import { Created } from "../types.js" */
import { framesOf } from "../game/frames.js";
import { Feed } from "./feed.js";
import { shared } from "./shared.js";

/** Follow a game as a spectator, for a small view of its present. */
export const glance = shared(
  (game, signal, /** @type {(feed: Feed, present?: Frame) => void} */ tell, connection) => {
    const changed = () => {
      const created = /** @type {Created | undefined} */ (feed.events[0]);
      tell(feed, created && framesOf(created, feed.events, feed.summary).at(-1));
    };
    const feed = new Feed(connection, game, signal, changed, { spectator: true });
  },
);
