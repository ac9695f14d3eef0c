/** @import { Connection } from "../net/connection.js" */
/** @import { Channel } from "../tv/director.js" */
import { counted } from "../game/words.js";
import { followLobby } from "../net/lobby.js";
import { queryText } from "../router.js";
import { direct } from "../tv/director.js";
import { fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { message } from "../ui/parts.js";

/**
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export async function showTv(root, connection, signal) {
  const screen = h("div", {}, message("Tuning in…"));
  const tournament = queryText("tournament");
  fill(root, screen);
  /** @type {Channel} */
  const channel = tournament
    ? await (
        await import("../tournament/channel.js")
      ).tournamentChannel(tournament, screen, connection, signal)
    : everyGame(screen, connection, signal);
  if (!signal.aborted) direct(screen, connection, channel, signal);
}

/**
 * @param {HTMLElement} screen
 * @param {Connection} connection
 * @param {AbortSignal} signal
 * @returns {Channel}
 */
const everyGame = (screen, connection, signal) => ({
  follow: (changed) =>
    followLobby(connection, signal, (games) =>
      changed(
        games
          .filter(({ status }) => status === "playing")
          .map(({ id, players, turns_played }) => ({
            id,
            people: players.some(({ bot }) => !bot),
            turns: turns_played ?? 0,
          })),
      ),
    ),
  standBy({ own, deserted }) {
    const lines = [
      own > 0 && "TV does not show your own games.",
      deserted > 0 && `The players have left ${counted(deserted, "running game")}.`,
      "The next game to start will show here.",
    ];
    const title = own + deserted > 0 ? "No game to show" : "Nothing is live";
    setTitle("TV");
    fill(screen, message(title, h("p", {}, lines.filter(Boolean).join(" "))));
  },
});
