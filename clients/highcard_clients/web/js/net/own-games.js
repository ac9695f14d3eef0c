/** @import { Summary } from "../types.js" */
/** @import { Connection } from "./connection.js" */
import { isToMove } from "../game/frames.js";
import { glance } from "./glances.js";
import { unfinishedSeats } from "./seats.js";

const GAMES_FOLLOWED = 12;

/** @typedef {{summary: Summary, yourMove: boolean}} OwnGame */

/**
 * Hear of the unfinished games in which this browser holds a seat, unlisted ones too. It follows
 * them as a spectator, so that it takes no seat from a window that is playing.
 * @param {Connection} connection
 * @param {string | undefined} except
 * @param {AbortSignal} signal
 * @param {(games: OwnGame[]) => void} changed
 */
export function followOwnGames(connection, except, signal, changed) {
  /** @type {Map<string, OwnGame>} */
  const games = new Map();
  for (const { game, seat } of unfinishedSeats().slice(0, GAMES_FOLLOWED)) {
    if (game === except || seat === null) continue;
    glance(connection, game, signal, ({ summary, failure }, frame) => {
      if (failure || frame?.ending) {
        games.delete(game);
      } else if (summary && frame) {
        const { started, turn, seats } = frame;
        const scores = started ? seats.map(({ score }) => score) : null;
        games.set(game, {
          summary: {
            ...summary,
            status: started ? "playing" : "waiting",
            turns_played: turn,
            scores,
          },
          yourMove: isToMove(frame, seat),
        });
      }
      changed([...games.values()]);
    });
  }
}
