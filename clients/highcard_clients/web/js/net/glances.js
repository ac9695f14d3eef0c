/** @import { Frame } from "../game/frames.js" */
/** @import { Created } from "../types.js" */
import { framesOf } from "../game/frames.js";
import { Feed } from "./feed.js";
import { shared } from "./shared.js";

/** Follow a game as a spectator, for a small view of its present. */
export const glance = shared(
  (game, signal, /** @type {(feed: Feed, present?: Frame) => void} */ tell, connection) => {
    /** @type {Promise<import("../piles/steps.js").Steps> | undefined} */
    let steps;
    const changed = async () => {
      const created = /** @type {Created | undefined} */ (feed.events[0]);
      if (created?.format !== 2)
        return tell(feed, created && framesOf(created, feed.events, feed.summary).at(-1));
      steps ??= import("../piles/steps.js").then(({ Steps }) => new Steps());
      tell(feed, (await steps).follow(feed.events, feed.summary).at(-1));
    };
    const feed = new Feed(connection, game, signal, changed, { spectator: true });
  },
);
