/** @import { Connection } from "../net/connection.js" */
/** @import { Feed } from "../net/feed.js" */
/** @import { GameEvent } from "../types.js" */
import { endingOf } from "../game/frames.js";
import { glance } from "../net/glances.js";
import { isClassic } from "../net/rulesets.js";
import { seatAt } from "../net/seats.js";
import { showGame } from "../viewer/viewer.js";

/**
 * @typedef {{id: string, people: boolean, turns: number}} LiveGame
 * @typedef {{own: number, deserted: number}} PassedOver How many running games are not shown.
 * @typedef {object} Channel
 * @property {(changed: (games: LiveGame[]) => void) => void} follow Gives the best games first.
 * @property {(passedOver: PassedOver) => void} standBy Fills the screen while no game does.
 */

const RESULT_MS = 4000;
// The table of any other game is still showing the last cards when the end arrives.
const LAST_CARDS_MS = 5000;
const PATIENCE_MS = 15_000;
const DESERTED_WATCHED = 10;

/** @param {Feed} feed Whether any of its people is there, or null if we cannot tell. */
const isAttended = ({ summary, presence }) =>
  summary &&
  presence &&
  summary.players.some(({ seat, bot }) => !bot && presence.connected.includes(seat));

/** @type {(event: GameEvent, next?: GameEvent) => boolean} */
const endsTurn = ({ type }, next) =>
  type === "turn_resolved" || (type === "move_made" && Boolean(next) && next?.type !== type);

/**
 * Show a live game until it ends or stalls, then another.
 * @param {HTMLElement} screen
 * @param {Connection} connection
 * @param {Channel} channel
 * @param {AbortSignal} signal
 */
export function direct(screen, connection, channel, signal) {
  /** @type {LiveGame[]} */
  let games = [];
  /** @type {ReturnType<typeof air> | null} */
  let programme = null;
  /** @type {Map<string, number>} How many turns each game had played when we left it. */
  const leftAt = new Map();
  /** @type {Set<string>} Games whose people had all gone when we last saw them. */
  const deserted = new Set();
  /** @type {AbortController | null} */
  let standingBy = null;

  function tune() {
    if (signal.aborted || (programme && !(programme.stalled && connection.online))) return;
    const running = games.filter(({ id }) => id !== programme?.id && leftAt.get(id) !== Infinity);
    // Showing a game of our own would take its seat from the window that is playing it.
    const others = running.filter(({ id }) => !seatAt(id));
    const moved = others.filter(({ id, turns }) => turns > (leftAt.get(id) ?? -1));
    const attended = (/** @type {LiveGame} */ { id }) => !deserted.has(id);
    const choice =
      moved.find((game) => game.people && attended(game)) ??
      moved.find(attended) ??
      moved[0] ??
      (programme ? undefined : others.find(attended));
    if (choice) {
      programme?.leave();
      standingBy?.abort();
      standingBy = null;
      programme = air(choice);
    } else if (!programme) {
      channel.standBy({ own: running.length - others.length, deserted: others.length });
      awaitReturn(others);
    }
  }

  /** @param {LiveGame[]} empty Games whose people may come back. */
  function awaitReturn(empty) {
    if (standingBy) return;
    standingBy = new AbortController();
    for (const { id } of empty.slice(0, DESERTED_WATCHED)) {
      glance(connection, id, AbortSignal.any([signal, standingBy.signal]), (feed) => {
        if (isAttended(feed) && deserted.delete(id)) tune();
      });
    }
  }

  /** @param {LiveGame} game */
  function air({ id, people }) {
    const onAir = new AbortController();
    const showing = AbortSignal.any([signal, onAir.signal]);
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
    function changed(feed) {
      const { events, failure } = feed;
      if (turnsPlayed === Infinity) return;
      if (failure || endingOf(events)) {
        turnsPlayed = Infinity;
        return tuneAfter(
          RESULT_MS + (failure || isClassic(feed.summary) ? 0 : LAST_CARDS_MS),
          leave,
        );
      }
      turnsPlayed = events.filter((event, i) => endsTurn(event, events[i + 1])).length;
      if (isAttended(feed)) deserted.delete(id);
      else if (isAttended(feed) === false && people) deserted.add(id);
      // Cards that the clock plays for people who have gone are no reason to stay.
      if (events.length > heard && !deserted.has(id)) awaitNews();
      heard = events.length;
    }

    awaitNews();
    // The silence of an outage says nothing about the game.
    connection.on("online", () => turnsPlayed === Infinity || awaitNews(), showing);
    connection.open(id);
    showGame(screen, connection, { game: id, changed }, showing);
    return shown;
  }

  channel.follow((live) => {
    games = live;
    tune();
  });
}
