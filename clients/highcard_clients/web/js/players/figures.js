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
  if (play === null) return null;
  const reach = interval && ` ± ${((interval[1] - interval[0]) / 2).toFixed(1)}`;
  return h("span", {}, signed(play, 1), reach && h("span", { class: "muted" }, reach));
}

/** @type {(name: string, ruleset?: string) => string} */
export const profilePath = (name, ruleset) =>
  playerPath(name) + (ruleset ? `?${new URLSearchParams({ ruleset })}` : "");

/** @type {(name: string, ruleset?: string) => HTMLElement} */
export const playerLink = (name, ruleset) =>
  h("a", { href: profilePath(name, ruleset) }, h("bdi", {}, name));

/**
 * A column with nothing in it is left out.
 * @param {string} label
 * @param {[heading: string, kind: string][]} columns A kind is the class of a column's cells.
 * @param {Child[][]} rows
 */
export function figuresTable(label, columns, rows) {
  const filled = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    rows.some((cells) => cells[index]);
  const headings = columns.map(([text, kind]) => h("th", { scope: "col", class: kind }, text));
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      ...cells.map((cell, index) => h("td", { class: columns[index][1] }, cell)).filter(filled),
    ),
  );
  return h(
    "table",
    { class: "figures", "aria-label": label },
    h("thead", {}, h("tr", {}, ...headings.filter(filled))),
    h("tbody", {}, ...body),
  );
}

export const PLAY_EXPLAINED =
  "Play is the points a game scored beyond what the cards were worth, with its 95% margin.";
