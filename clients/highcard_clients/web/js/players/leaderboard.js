/** @import { Leaderboard, RatedPlayer, Titles } from "./shapes.js" */
import { isClassic } from "../net/rulesets.js";
import { h, svg } from "../ui/dom.js";
import {
  PLAY_EXPLAINED,
  figuresTable,
  playFigure,
  playerLink,
  ratingText,
  recordText,
} from "./figures.js";

/**
 * @param {Leaderboard} leaderboard
 * @param {Titles} titleOf
 * @param {boolean} hidden Whether to keep back all that tells how games went.
 */
export function leaderboardView({ players, total }, titleOf, hidden) {
  const howToAppear =
    "A game is rated when everyone at a listed table plays under a name that they have claimed, with the game's usual options.";
  if (players.length === 0) {
    return [h("h1", {}, "Players"), h("p", { class: "empty" }, `No ratings yet. ${howToAppear}`)];
  }
  if (hidden) {
    const names = [...new Set(players.map(({ name }) => name))].sort((a, b) => a.localeCompare(b));
    return [
      h("h1", {}, "Players"),
      h("p", { class: "empty" }, "Results are hidden, so the players are in alphabetical order."),
      h("ul", { class: "panel names" }, ...names.map((name) => h("li", {}, playerLink(name)))),
    ];
  }
  const boards = [...new Set(players.map(({ ruleset }) => ruleset))].map((ruleset) => {
    const best = players.filter((player) => player.ruleset === ruleset);
    const luck = `The deal decides about 85% of games, so a few wins show little. ${PLAY_EXPLAINED}`;
    return h(
      "section",
      { class: "panel" },
      h("h2", {}, h("bdi", {}, titleOf(ruleset))),
      ranking(best, titleOf(ruleset)),
      isClassic({ ruleset }) && h("p", { class: "hint" }, luck),
    );
  });
  const caution =
    "Where two ranges overlap, either player may be the stronger. " +
    "A rating with a ? is provisional, and ranks below the rest.";
  const shown = total > players.length && `These are the best ${players.length} of ${total}. `;
  return [
    h("h1", {}, "Players"),
    h("p", {}, caution),
    ...boards,
    h("p", { class: "muted" }, shown, howToAppear),
  ];
}

/**
 * @param {RatedPlayer[]} players
 * @param {string} title
 */
function ranking(players, title) {
  const bounds = players.flatMap((player) => player.rating_interval);
  const scale = /** @type {const} */ ([Math.min(...bounds), Math.max(...bounds)]);
  return figuresTable(
    `Leaderboard of ${title}`,
    [
      ["#", "rank"],
      ["Player", "who"],
      ["Rating", "number"],
      ["Likely range", "range"],
      ["Won–tied–lost", "number"],
      ["Play", "number wide"],
    ],
    players.map((player, index) => [
      String(index + 1),
      playerLink(player.name, player.ruleset),
      h("b", {}, ratingText(player)),
      rangeBar(player, scale),
      recordText(player),
      playFigure(player),
    ]),
  );
}

/**
 * @param {RatedPlayer} player
 * @param {readonly [number, number]} scale
 */
function rangeBar({ rating, rating_interval: [low, high] }, [least, most]) {
  const x = (/** @type {number} */ value) => `${3 + (94 * (value - least)) / (most - least)}%`;
  return svg(
    "svg",
    { role: "img" },
    svg("title", {}, `${low} to ${high}`),
    svg("line", { x1: x(low), x2: x(high), y1: "50%", y2: "50%" }),
    svg("circle", { cx: x(rating), cy: "50%", r: 4 }),
  );
}
