/** @import { Connection } from "../net/connection.js" */
/** @import { Summary } from "../types.js" */
import { matchTitle } from "../game/words.js";
import { followOwnGames } from "../net/own-games.js";
import { gamePath } from "../router.js";
import { byId, h, refill } from "./dom.js";

/**
 * Call a player back to a game that waits for them while they look at another page.
 * @param {Connection} connection
 * @param {string | undefined} onShow The game or tournament of this page.
 * @param {AbortSignal} signal
 */
export function watchForYourMove(connection, onShow, signal) {
  if (signal.aborted) return;
  const element = byId("your-move");
  signal.addEventListener("abort", () => refill(element, [], () => []));
  followOwnGames(connection, onShow, signal, (games) => {
    const calls = games
      .filter(({ yourMove, summary }) => yourMove && !canWait(summary))
      .map(({ summary }) => [summary.id, matchTitle(summary.players.map(({ name }) => name))]);
    refill(element, calls, () =>
      calls.map(([id, title]) => h("a", { href: gamePath(id) }, `Your move: ${title}`)),
    );
  });
}

/** @param {Summary} game With no clock and only bots, it may have been left for good. */
const canWait = ({ clock, players }) => !clock && players.filter(({ bot }) => !bot).length === 1;
