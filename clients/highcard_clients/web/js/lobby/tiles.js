/** @import { Summary } from "../types.js" */
import { clockText, counted } from "../game/words.js";
import { seatAt } from "../net/seats.js";
import { gamePath } from "../router.js";
import { arrange, h, refill } from "../ui/dom.js";
import { nameElement, seatToken } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";

const PLAYERS_SHOWN = 4;
const TILES_AT_FIRST = 12;

/**
 * A section with a small table for each unfinished game.
 * @param {string} title
 * @param {string} whenEmpty
 * @param {AbortSignal} signal
 */
export function createTiles(title, whenEmpty, signal) {
  const grid = h("div", { class: "tiles" });
  const note = h("p", { class: "empty" }, "Loading…");
  let limit = TILES_AT_FIRST;
  const unfold = () => {
    limit = Infinity;
    render(shown);
  };
  const more = h("button", { class: "quiet", hidden: true, onclick: unfold }, "Show more");
  const element = h("section", { "aria-label": title }, h("h2", {}, title), grid, note, more);
  /** @type {Map<string, HTMLElement>} */
  let tiles = new Map();
  /** @type {Summary[]} */
  let shown = [];
  /** @type {string[]} */
  let due = [];
  onResultsToggled(() => render(shown), signal);

  /**
   * @param {Summary[]} games
   * @param {string[]} [yourMove] The ids of those that wait for this browser's move.
   */
  function render(games, yourMove = due) {
    [shown, due] = [games, yourMove];
    // The oldest first, so that a new table does not push the others from under the pointer.
    const ordered = games
      .toReversed()
      .sort((a, b) => Number(isDeserted(a)) - Number(isDeserted(b)));
    const entries = ordered.slice(0, limit).map((game) => {
      const tile = tiles.get(game.id) ?? h("a", { class: "tile", href: gamePath(game.id) });
      const waits = due.includes(game.id);
      tile.classList.toggle("deserted", isDeserted(game));
      refill(tile, [game, waits, resultsHidden()], () => [
        h("bdi", { class: "name which" }, game.title),
        ...contents(game, waits),
      ]);
      return /** @type {const} */ ([game.id, tile]);
    });
    tiles = new Map(entries);
    arrange(grid, [...tiles.values()]);
    note.textContent = whenEmpty;
    note.hidden = games.length > 0;
    more.hidden = games.length <= limit;
  }

  return { element, render };
}

/** @param {Summary} game */
export const isOwn = (game) => typeof seatAt(game.id)?.seat === "number";

/** @param {Summary} game Whether it waits for several people, and has none. */
const isDeserted = (game) =>
  game.connected?.length === 0 &&
  game.seats - game.players.filter(({ bot }) => bot).length > 1 &&
  !isOwn(game);

/**
 * @param {Summary} game
 * @param {boolean} yourMove
 */
function contents(game, yourMove) {
  const scores = resultsHidden() ? null : game.scores;
  const scoreOf = (/** @type {number} */ seat) =>
    scores && game.players[seat]?.resigned
      ? Number.MIN_SAFE_INTEGER
      : (scores?.[seat] ?? 0) * (game.lowest_wins ? -1 : 1);
  const names = game.players.map(({ name }) => name);
  const crowded = game.players.length > PLAYERS_SHOWN;
  const players = crowded
    ? game.players.toSorted((a, b) => scoreOf(b.seat) - scoreOf(a.seat)).slice(0, PLAYERS_SHOWN - 1)
    : game.players;
  const rows = players.map(({ seat, name, resigned }) =>
    h(
      "span",
      { class: "row" },
      seatToken(seat),
      nameElement(name, names),
      scores && resigned && h("span", { class: "note" }, "resigned"),
      h("b", {}, String(scores?.[seat] ?? "")),
    ),
  );
  const others =
    crowded && h("span", { class: "note" }, `and ${game.players.length - players.length} others`);
  const own = isOwn(game);
  if (game.status === "waiting") {
    const free = counted(game.seats - game.players.length, "free seat");
    if (rows.length === 0) rows.push(h("span", {}, "An empty table"));
    if (isDeserted(game)) {
      return [...rows, others, h("span", { class: "row note foot" }, "Nobody is here now")];
    }
    const call = h("span", { class: "call" }, own ? "Return" : "Join");
    return [
      ...rows,
      others,
      h("span", { class: "row note foot" }, `${free} · ${clockText(game.clock)}`, call),
    ];
  }
  const played = game.turns_played;
  const turn = played === null || !game.turns ? "Playing" : `Turn ${played + 1} of ${game.turns}`;
  return [
    ...rows,
    others,
    h(
      "span",
      { class: "row note foot" },
      turn,
      own && h("span", { class: "call" }, yourMove ? "Your move" : "Return"),
    ),
    game.turns > 0 && h("progress", { max: game.turns, value: played ?? 0, "aria-hidden": "true" }),
  ];
}
