/** @import { Connection } from "../net/connection.js" */
import { unfinishedSeats } from "../net/seats.js";
import { createTiles } from "./tiles.js";

/**
 * The unfinished games in which this browser has a seat.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function createOwnGames(connection, signal) {
  const tiles = createTiles("Your games", "", signal);
  tiles.element.hidden = true;
  if (unfinishedSeats().length > 0) follow();

  async function follow() {
    const { followOwnGames } = await import("../net/own-games.js");
    followOwnGames(connection, undefined, signal, (games) => {
      tiles.element.hidden = games.length === 0;
      const due = games.flatMap(({ summary, yourMove }) => (yourMove ? summary.id : []));
      tiles.render(
        games.map(({ summary }) => summary),
        due,
      );
    });
  }

  return tiles.element;
}
