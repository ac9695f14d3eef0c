/** @import { Connection } from "../net/connection.js" */
/** @import { Channel } from "../tv/director.js" */
import { sentence } from "../game/words.js";
import { tournamentPath } from "../router.js";
import { fill, h, refill } from "../ui/dom.js";
import { setTitle } from "../ui/notices.js";
import { loadStyles, message } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";
import { followTournament } from "./feed.js";
import { pointsText, stageText } from "./words.js";

const LEADERS_SHOWN = 5;

/**
 * The TV of one tournament: its leaders' games first, and its standings between rounds.
 * @param {string} id
 * @param {HTMLElement} screen
 * @param {Connection} connection
 * @param {AbortSignal} signal
 * @returns {Promise<Channel>}
 */
export async function tournamentChannel(id, screen, connection, signal) {
  await loadStyles("tournament");
  const strip = h("a", { class: "strip", href: tournamentPath(id), hidden: true });
  const interval = h("div", { class: "interval stack" });
  /** @type {ReturnType<typeof loadInterval> | undefined} */
  let drawInterval;
  screen.before(strip);
  let draw = () => {};
  onResultsToggled(() => draw(), signal);
  return {
    standBy() {
      if (!interval.isConnected) fill(screen, interval);
      drawInterval ??= loadInterval(interval, signal);
      draw();
    },
    follow: (changed) =>
      followTournament(connection, id, signal, (tournament, failure) => {
        if (!tournament) {
          fill(
            screen,
            message("This tournament cannot be shown", h("p", {}, sentence(failure ?? ""))),
          );
          return;
        }
        const { title, rounds } = tournament;
        draw = () => {
          const leaders =
            resultsHidden() || rounds.length === 0
              ? []
              : tournament.standings.slice(0, LEADERS_SHOWN);
          strip.hidden = false;
          refill(strip, [stageText(tournament), leaders], () => [
            h("strong", { class: "name" }, h("bdi", {}, title), ` · ${stageText(tournament)}`),
            ...leaders.map(({ rank, name, points }) =>
              h("span", {}, `${rank}. `, h("bdi", {}, name), " ", h("b", {}, pointsText(points))),
            ),
          ]);
          drawInterval?.then((render) => render(tournament));
          if (interval.isConnected) setTitle(title);
        };
        draw();
        const entrants = new Map(tournament.standings.map((standing) => [standing.name, standing]));
        const games = (rounds.at(-1)?.pairings ?? []).flatMap(({ game, status, names }) => {
          const pair = names.flatMap((name) => entrants.get(name) ?? []);
          const rank = Math.min(...pair.map((entrant) => entrant.rank));
          const people = pair.some(({ bot }) => !bot);
          return game && status === "playing" ? { id: game, people, turns: 0, rank } : [];
        });
        changed(games.sort((a, b) => a.rank - b.rank));
      }),
  };
}

/**
 * The standings are fetched only when there is no game to show.
 * @param {HTMLElement} interval
 * @param {AbortSignal} signal
 */
async function loadInterval(interval, signal) {
  const [{ createHeading }, { createStandings }] = await Promise.all([
    import("./heading.js"),
    import("./standings.js"),
    loadStyles("results"),
  ]);
  const [heading, standings] = [createHeading(signal), createStandings(() => {})];
  fill(interval, heading.element, standings.element);
  return (/** @type {import("./shapes.js").Tournament} */ tournament) => {
    heading.render(tournament);
    standings.render(tournament, {});
  };
}
