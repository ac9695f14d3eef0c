/** @import { Leaderboard, RatedPlayer } from "./shapes.js" */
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
 * @param {boolean} hidden Whether to keep back all that tells how games went.
 */
export function leaderboardView({ players, total }, hidden) {
  const howToAppear =
    "A game is rated when everyone at a listed table plays under a name that they have claimed.";
  if (players.length === 0) {
    return [h("h1", {}, "Players"), h("p", { class: "empty" }, `No ratings yet. ${howToAppear}`)];
  }
  if (hidden) {
    const names = players.map(({ name }) => name).sort((a, b) => a.localeCompare(b));
    return [
      h("h1", {}, "Players"),
      h("p", { class: "empty" }, "Results are hidden, so the players are in alphabetical order."),
      h("ul", { class: "panel names" }, ...names.map((name) => h("li", {}, playerLink(name)))),
    ];
  }
  const bounds = players.flatMap((player) => player.rating_interval);
  const scale = /** @type {const} */ ([Math.min(...bounds), Math.max(...bounds)]);
  const table = figuresTable(
    "Leaderboard",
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
      playerLink(player.name),
      h("b", {}, ratingText(player)),
      rangeBar(player, scale),
      recordText(player),
      playFigure(player),
    ]),
  );
  const caution =
    "The deal decides about 85% of games, so a few wins show little. Where two ranges overlap, " +
    "either player may be the stronger. A rating with a ? is provisional, and ranks below the rest.";
  const shown = total > players.length && `These are the best ${players.length} of ${total}. `;
  return [
    h("h1", {}, "Players"),
    h("p", {}, caution),
    h("div", { class: "panel" }, table),
    h("p", { class: "muted" }, shown, `${howToAppear} ${PLAY_EXPLAINED}`),
  ];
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
