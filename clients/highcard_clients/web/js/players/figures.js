// How the leaderboard and a profile spell their figures.

/** @import { Child } from "../ui/dom.js" */
/** @import { RatedPlayer, Results } from "./shapes.js" */
import { signed } from "../game/words.js";
import { playerPath } from "../router.js";
import { h } from "../ui/dom.js";

/** @param {RatedPlayer} player */
export const ratingText = ({ rating, provisional }) => `${rating}${provisional ? "?" : ""}`;

/** @param {Results} results */
export const recordText = ({ games, wins, ties }) => `${wins}–${ties}–${games - wins - ties}`;

/** @param {Results} results */
export function playFigure({ play, play_interval: interval }) {
  const reach = interval && ` ± ${((interval[1] - interval[0]) / 2).toFixed(1)}`;
  const mean = play === null ? "–" : signed(play, 1);
  return h("span", {}, mean, reach && h("span", { class: "muted" }, reach));
}

/** @param {string} name */
export const playerLink = (name) => h("a", { href: playerPath(name) }, h("bdi", {}, name));

/**
 * @param {string} label
 * @param {[heading: string, kind: string][]} columns A kind is the class of a column's cells.
 * @param {Child[][]} rows
 */
export function figuresTable(label, columns, rows) {
  const headings = columns.map(([text, kind]) => h("th", { scope: "col", class: kind }, text));
  const body = rows.map((cells) =>
    h("tr", {}, ...cells.map((cell, index) => h("td", { class: columns[index][1] }, cell))),
  );
  return h(
    "table",
    { class: "figures", "aria-label": label },
    h("thead", {}, h("tr", {}, ...headings)),
    h("tbody", {}, ...body),
  );
}

export const PLAY_EXPLAINED =
  "Play is the points a game scored beyond what the cards were worth, with its 95% margin.";
