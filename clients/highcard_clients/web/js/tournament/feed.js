/** @import { Round, Tournament } from "./shapes.js" */
import { Refusal } from "../net/connection.js";
import { shared } from "../net/shared.js";
import { tournamentPath } from "../router.js";

const ALL = 2 ** 31 - 1;

/** Hear of a tournament now and whenever it changes, or of why it cannot be followed. */
export const followTournament = shared(
  (
    id,
    signal,
    /** @type {(news: Tournament | null, failure?: string) => void} */ tell,
    connection,
  ) => {
    /** @type {Round[]} */
    let rounds = [];
    /** @type {Tournament | null} */
    let latest = null;
    let caughtUp = false;

    async function watch() {
      caughtUp = false;
      // Only a tournament's own page shows its past rounds, of which there may be 255.
      const after = location.pathname.endsWith(tournamentPath(id))
        ? Math.max(rounds.length - 1, 0)
        : ALL;
      rounds = rounds.slice(0, Math.min(after, rounds.length - 1));
      try {
        await connection.request("watch_tournament", { tournament: id, after }, signal);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        return tell(null, error.message);
      }
      caughtUp = true;
      tell(latest);
    }

    connection.on(
      "tournament",
      ({ tournament, view }) => {
        if (tournament !== id) return;
        // A push holds only the rounds that are new or have changed.
        rounds = rounds.slice();
        for (const round of view.rounds) rounds[round.round - 1] = round;
        latest = { ...view, rounds, heardAt: performance.now() };
        if (caughtUp) tell(latest);
      },
      signal,
    );
    connection.on("error", ({ game, error }) => game === id && tell(null, error.message), signal);
    connection.whenOnline(watch, signal);
    signal.addEventListener("abort", () =>
      connection.mention("unwatch_tournament", { tournament: id }),
    );
  },
);
