/** @import { Connection } from "../net/connection.js" */
/** @import { Feed } from "../net/feed.js" */
/** @import { Summary } from "../types.js" */
import { endingOf } from "../game/frames.js";
import { followLobby } from "../net/lobby.js";
import { seatAt } from "../net/seats.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { message } from "../ui/parts.js";
import { showGame } from "./game.js";

const RESULT_MS = 4000;

/**
 * Follow a live game to its end, then another.
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function showTv(root, connection, signal) {
  /** @type {Summary[]} */
  let games = [];
  /** @type {AbortController | null} */
  let programme = null;
  const aired = new Set();

  function tune() {
    if (programme || signal.aborted) return;
    // Showing a game of our own would take its seat from the window that is playing it.
    const live = games.filter(
      ({ id, status }) => status === "playing" && !aired.has(id) && !seatAt(id),
    );
    const choice = live.find(({ players }) => players.some(({ bot }) => !bot)) ?? live[0];
    if (!choice) return standBy();
    aired.add(choice.id);
    const current = (programme = new AbortController());
    let closing = false;
    const changed = (/** @type {Feed} */ feed) => {
      if (closing || !(feed.failure || endingOf(feed.events))) return;
      closing = true;
      setTimeout(() => {
        current.abort();
        programme = null;
        tune();
      }, RESULT_MS);
    };
    showGame(
      root,
      connection,
      { game: choice.id, changed },
      AbortSignal.any([signal, current.signal]),
    );
  }

  function standBy() {
    setTitle("TV");
    fill(root, message("Nothing is live", h("p", {}, "The next game to start will show here.")));
  }

  fill(root, message("Tuning in…"));
  followLobby(connection, signal, (unfinished) => {
    games = unfinished;
    tune();
  });
}
