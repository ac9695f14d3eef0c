/** @import { Connection } from "../net/connection.js" */
/** @import { Page, Summary } from "../types.js" */
import { counted, dateText, dealingTitle, isolated, matchTitle, shortKey } from "../game/words.js";
import { gamePath, setQuery } from "../router.js";
import { arrange, h, refill, set } from "../ui/dom.js";
import { badge } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";

const PAGE_SIZE = 10;

/**
 * The games that have ended, a page at a time.
 * @param {Connection} connection
 * @param {string} player
 * @param {AbortSignal} signal
 */
export function createArchive(connection, player, signal) {
  /** @type {string[]} The cursor of each page after the first, down to the present one. */
  let trail = [];
  /** @type {Page} */
  let page = { games: [], cursor: null };
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();
  let loading = new AbortController();
  const query = h("input", {
    type: "search",
    value: player,
    maxlength: 64,
    placeholder: "Player's name",
    "aria-label": "Player",
    oninput: ({ target }) => target.value || search(),
  });
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return search();
  };
  const form = h(
    "form",
    { class: "row", role: "search", onsubmit: submit },
    query,
    h("button", { class: "quiet" }, "Search"),
  );
  const list = h("div", { class: "games" });
  const note = h("p", { class: "empty", role: "status" }, "Loading…");
  const newer = h(
    "button",
    { class: "quiet", onclick: () => trail.length && load(trail.slice(0, -1)) },
    "Newer",
  );
  const older = h(
    "button",
    { class: "quiet", onclick: () => page.cursor && load([...trail, page.cursor]) },
    "Older",
  );
  const number = h("span", { class: "muted" });
  const pager = h("div", { class: "row pager", hidden: true }, newer, number, older);
  const heading = h("div", { class: "heading" }, h("h2", {}, "Archive"), form);
  const element = h("section", { "aria-label": "Archive" }, heading, list, note, pager);
  connection.whenOnline(() => load(trail), signal);
  onResultsToggled(render, signal);

  function search() {
    player = query.value.trim();
    setQuery("player", player || null);
    trail = [];
    return load(trail);
  }

  /** @param {string[]} cursors */
  async function load(cursors) {
    loading.abort();
    loading = new AbortController();
    const filter = { status: "ended", order: "ended", player: player || undefined };
    const fields = { ...filter, limit: PAGE_SIZE, cursor: cursors.at(-1) };
    page = await connection.request("list", fields, AbortSignal.any([signal, loading.signal]));
    trail = cursors;
    render();
  }

  function render() {
    const entries = page.games.map((game) => {
      const row = rows.get(game.id) ?? h("a", { href: gamePath(game.id) });
      refill(row, resultsHidden(), () => cells(game));
      return /** @type {const} */ ([game.id, row]);
    });
    rows = new Map(entries);
    arrange(list, [...rows.values()]);
    note.hidden = rows.size > 0;
    note.textContent = player
      ? `No games of ${isolated(player)}. The search takes a whole name.`
      : "No game has ended yet.";
    number.textContent = `Page ${trail.length + 1}`;
    set(newer, { "aria-disabled": String(trail.length === 0) });
    set(older, { "aria-disabled": String(!page.cursor) });
    pager.hidden = trail.length === 0 && !page.cursor;
  }

  return { element, refresh: () => trail.length === 0 && load(trail) };
}

/** @param {Summary} game */
function cells(game) {
  const title =
    game.kind === "game" ? matchTitle(game.players.map(({ name }) => name)) : dealingTitle(game);
  const size = `${counted(game.packs, "pack")} · ${dateText(game.created_at)}`;
  const signer = game.imported && ` · signed by ${shortKey(game.signer ?? "")}`;
  return [
    h(
      "span",
      { class: "title" },
      h("b", { class: "name" }, title),
      game.imported && badge("Imported", "warn"),
    ),
    h("span", { class: "muted when" }, size, signer),
    h("span", { class: "name outcome" }, resultsHidden() ? "" : outcome(game)),
  ];
}

/** @param {Summary} game */
function outcome({ kind, status, players, winners, scores }) {
  if (status === "aborted") return "Aborted";
  if (kind !== "game" || !winners || !scores) return "";
  const best = scores[winners[0]];
  if (winners.length > 1) return `Tied at ${best}`;
  const name = isolated(players[winners[0]].name);
  if (players.filter(({ resigned }) => !resigned).length === 1) return `${name} won by resignation`;
  return scores.length > 2
    ? `${name} won with ${best}`
    : `${name} won ${best}–${scores[1 - winners[0]]}`;
}
