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
const PATIENCE_MS = 15_000;

/** @param {Summary} game */
const hasPeople = ({ players }) => players.some(({ bot }) => !bot);

/**
 * Follow a live game until it ends or stalls, then another.
 * @param {HTMLElement} root
 * @param {Connection} connection
 * @param {AbortSignal} signal
 */
export function showTv(root, connection, signal) {
  /** @type {Summary[]} */
  let games = [];
  /** @type {ReturnType<typeof air> | null} */
  let programme = null;
  /** @type {Map<string, number>} How many turns each game had played when we left it. */
  const leftAt = new Map();
  /** @type {Set<string>} Games whose people had all gone when we last saw them. */
  const deserted = new Set();

  function tune() {
    if (signal.aborted || (programme && !(programme.stalled && connection.online))) return;
    const live = games.filter(isCandidate);
    const choice =
      live.find((game) => hasPeople(game) && !deserted.has(game.id)) ??
      live.find(({ id }) => !deserted.has(id)) ??
      live[0];
    if (choice) {
      programme?.leave();
      programme = air(choice);
    } else if (!programme) standBy();
  }

  /** @param {Summary} game */
  function isCandidate({ id, status, turns_played }) {
    const hasMoved = (turns_played ?? 0) > (leftAt.get(id) ?? -1);
    // Showing a game of our own would take its seat from the window that is playing it.
    return status === "playing" && hasMoved && id !== programme?.id && !seatAt(id);
  }

  /** @param {Summary} game */
  function air(game) {
    const { id, players } = game;
    const onAir = new AbortController();
    const shown = { id, stalled: false, leave };
    let timer = 0;
    let heard = 0;
    let turnsPlayed = 0;

    function leave() {
      clearTimeout(timer);
      onAir.abort();
      leftAt.set(id, turnsPlayed);
      programme = null;
    }

    /**
     * @param {number} ms
     * @param {() => void} change
     */
    function tuneAfter(ms, change) {
      shown.stalled = false;
      clearTimeout(timer);
      timer = setTimeout(() => {
        change();
        tune();
      }, ms);
    }

    const awaitNews = () => tuneAfter(PATIENCE_MS, () => (shown.stalled = true));

    /** @param {Feed} feed */
    function changed({ events, failure, presence }) {
      if (turnsPlayed === Infinity) return;
      if (failure || endingOf(events)) {
        turnsPlayed = Infinity;
        return tuneAfter(RESULT_MS, leave);
      }
      turnsPlayed = events.filter(({ type }) => type === "turn_resolved").length;
      const attended = players.some(({ seat, bot }) => !bot && presence?.connected.includes(seat));
      if (attended) deserted.delete(id);
      else if (presence && hasPeople(game)) deserted.add(id);
      // Cards that the clock plays for people who have gone are no reason to stay.
      if (events.length > heard && !deserted.has(id)) awaitNews();
      heard = events.length;
    }

    awaitNews();
    showGame(root, connection, { game: id, changed }, AbortSignal.any([signal, onAir.signal]));
    return shown;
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
