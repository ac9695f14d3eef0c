/** @import { Round, Tournament } from "./shapes.js" */
import { Refusal } from "../net/connection.js";
import { shared } from "../net/shared.js";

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
      rounds = [];
      try {
        await connection.request("watch_tournament", { tournament: id }, signal);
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
        rounds = [...rounds];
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
