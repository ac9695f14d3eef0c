/** @import { Pairing, Tournament } from "./shapes.js" */
import { listed } from "../game/words.js";
import { gamePath } from "../router.js";
import { arrange, h, refill, set } from "../ui/dom.js";
import { nameElement, select } from "../ui/parts.js";
import { resultsHidden } from "../ui/spoilers.js";
import { isUnderWay, pointsText } from "./words.js";

// A full table of 256 entrants would have 65,536 cells.
const ROWS_SHOWN = 32;
const COLUMNS_NAMED = 10;

/** @typedef {{text: string, label: string, tone: string, game?: string | null, rival?: number}} Cell */

/** Every result: by opponent where all meet once in pairs, and otherwise by round. */
export function createCrossTable() {
  /** @type {[Tournament, string | undefined] | null} */
  let latest = null;
  let first = 0;
  const pager = h("span");
  const [head, body] = [h("tr"), h("tbody")];
  const table = h("table", { class: "cross" }, h("thead", {}, head), body);
  const element = h(
    "section",
    { class: "panel stack crossing", "aria-label": "Cross-table" },
    h("div", { class: "heading" }, h("h2", {}, "Cross-table"), pager),
    h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Results" }, table),
  );
  /** @type {HTMLElement[]} */
  const rows = [];

  /**
   * @param {Tournament} tournament
   * @param {string | undefined} own
   */
  function render(tournament, own) {
    latest = [tournament, own];
    const { standings, round, planned_rounds } = tournament;
    const byRound = isByRound(tournament);
    element.hidden = round === 0 || resultsHidden();
    if (element.hidden) return arrange(body, []);
    const names = standings.map(({ name }) => name);
    const columns = byRound ? Math.max(round, planned_rounds) : names.length;
    const cells = cellsOf(tournament, byRound, names, names.slice(first, first + ROWS_SHOWN));
    refill(pager, names.length, () => [names.length > ROWS_SHOWN && placesOf(names.length)]);
    const named = !byRound && columns <= COLUMNS_NAMED;
    refill(head, [columns, byRound || names], () => [
      h("th", { scope: "col" }, byRound ? "Round" : "Against"),
      ...Array.from({ length: columns }, (_, i) =>
        h(
          "th",
          { scope: "col", title: !byRound && names[i] },
          String(i + 1),
          named && h("bdi", { class: "name rival" }, names[i]),
        ),
      ),
      h("th", { scope: "col" }, "Points"),
    ]);
    const shown = [...cells].map(([name, results], i) => {
      const place = first + i;
      const row = set((rows[i] ??= h("tr")), { "aria-current": name === own && "true" });
      refill(row, [name, place, results, columns], () => [
        h(
          "th",
          { scope: "row" },
          h(
            "span",
            { class: "row" },
            h("span", { class: "place" }, String(place + 1)),
            nameElement(name, names),
          ),
        ),
        ...Array.from({ length: columns }, (_, column) =>
          h("td", { class: !byRound && column === place && "self" }, mark(results[column])),
        ),
        h("td", { class: "points" }, pointsText(standings[place].points)),
      ]);
      return row;
    });
    arrange(body, shown);
  }

  /** @param {number} count */
  function placesOf(count) {
    const onchange = (/** @type {any} */ { target }) => {
      first = Number(target.value);
      if (latest) render(...latest);
    };
    const starts = Array.from({ length: Math.ceil(count / ROWS_SHOWN) }, (_, i) => i * ROWS_SHOWN);
    return select(
      { "aria-label": "Places shown", onchange },
      starts.map((start) => [start, `${start + 1} to ${Math.min(start + ROWS_SHOWN, count)}`]),
      first,
    );
  }

  return { element, render };
}

/** @param {Tournament} tournament */
function isByRound({ format, seats, rounds }) {
  if (format !== "round-robin") return format === "swiss";
  // After a late entry or a rest, two may meet again.
  const tables = rounds.flatMap(({ pairings }) =>
    pairings.map(({ names }) => names.toSorted().join(" ")),
  );
  return seats > 2 || new Set(tables).size < tables.length;
}

/**
 * @param {Tournament} tournament
 * @param {boolean} byRound
 * @param {string[]} names Of everyone, best first.
 * @param {string[]} shown
 */
function cellsOf({ format, rounds, matches }, byRound, names, shown) {
  const placeOf = new Map(names.map((name, place) => [name, place]));
  const cells = new Map(shown.map((name) => [name, /** @type {Cell[]} */ ([])]));
  /** @type {(name: string, column: number | undefined, cell: () => Cell) => void} */
  const put = (name, column, cell) => {
    const row = cells.get(name);
    if (row && column !== undefined) row[column] = cell();
  };
  for (const { names: pair, points, games } of matches) {
    pair.forEach((name, side) =>
      put(name, placeOf.get(pair[1 - side]), () => ({
        text: pointsText(points[side]),
        label: `${points[side]} of ${games} against ${pair[1 - side]}`,
        tone: toneOf(points[side] / games),
      })),
    );
  }
  for (const { round, pairings, bye } of format === "arena" ? [] : rounds) {
    if (bye && byRound)
      put(bye, round - 1, () => ({ text: "bye", label: "A bye, worth 1 point", tone: "bye" }));
    for (const pairing of pairings) {
      pairing.names.forEach((name, side) => {
        const rival = pairing.names.length > 2 ? undefined : placeOf.get(pairing.names[1 - side]);
        if (byRound) put(name, round - 1, () => ({ ...cellOf(pairing, side), rival }));
        else put(name, rival, () => cellOf(pairing, side));
      });
    }
  }
  return cells;
}

/** @param {number} share */
const toneOf = (share) => (share > 0.5 ? "won" : share < 0.5 ? "lost" : "tied");

/**
 * @param {Pairing} pairing
 * @param {number} side
 * @returns {Cell}
 */
function cellOf(pairing, side) {
  const { names, points, scores, forfeits, game } = pairing;
  const against = `against ${listed(names.toSpliced(side, 1))}`;
  if (!points) {
    const live = isUnderWay(pairing);
    return {
      text: live ? "•" : "",
      label: `${live ? "Playing" : "Not played"} ${against}`,
      tone: "live",
      game,
    };
  }
  if (names.length > 2) {
    const missed = forfeits.includes(names[side]);
    const text = pointsText(points[side]) + (missed ? "F" : "");
    const label = `${names[side]} ${missed ? "forfeited" : `took ${points[side]} of ${names.length - 1} points`} ${against}`;
    return { text, label, tone: toneOf(points[side] / (names.length - 1)), game: scores && game };
  }
  const tone = toneOf(points[side]);
  const how =
    forfeits.length > 0 ? "by forfeit " : scores ? `${scores[side]}–${scores[1 - side]} ` : "";
  const text = pointsText(points[side]) + (forfeits.length > 0 ? "F" : "");
  return { text, label: `${names[side]} ${tone} ${how}${against}`, tone, game: scores && game };
}

/** @param {Cell | undefined} cell */
function mark(cell) {
  if (!cell?.text) return null;
  const { text, label, tone, game, rival } = cell;
  const attributes = { class: `result ${tone}`, title: label, "aria-label": label };
  const contents = [text, rival !== undefined && h("small", {}, `v ${rival + 1}`)];
  return game
    ? h("a", { ...attributes, href: gamePath(game) }, ...contents)
    : h("span", { ...attributes, role: "img" }, ...contents);
}
