/** @import { Connection } from "../net/connection.js" */
/** @import { Page, Ruleset, Summary } from "../types.js" */
import { counted, dateText, dealingTitle, isolated, matchTitle, shortKey } from "../game/words.js";
import { gamePath, queryNumber, queryText, setQuery } from "../router.js";
import { arrange, h, refill, set } from "../ui/dom.js";
import { badge, select } from "../ui/parts.js";
import { onResultsToggled, resultsHidden } from "../ui/spoilers.js";

const PAGE_SIZE = 10;
const PAGES_IN_A_REQUEST = 20;
const LAST_LINKED_PAGE = 1000;

/**
 * The games that have ended, a page at a time.
 * @param {Connection} connection
 * @param {Ruleset[]} rulesets
 * @param {AbortSignal} signal
 */
export function createArchive(connection, rulesets, signal) {
  let number = Math.min(queryNumber("page") || 1, LAST_LINKED_PAGE);
  /** @type {Record<number, string>} Where pages start. Back keeps them, as new games push on. */
  let cursors = history.state?.cursors ?? {};
  /** @type {Page} */
  let page = { games: [], cursor: null };
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();
  let loading = new AbortController();
  /** @type {(name: string, label: string, placeholder: string) => HTMLInputElement} */
  const nameBox = (name, label, placeholder) =>
    h("input", {
      type: "search",
      value: queryText(name),
      maxlength: 64,
      placeholder,
      "aria-label": label,
      oninput: ({ target }) => target.value || search(),
    });
  const names = [
    nameBox("player", "Player", "Player's name"),
    nameBox("opponent", "Against", "Against"),
  ];
  const linked = queryText("ruleset") ?? "any";
  // An imported game may be of a ruleset that this server cannot play.
  const titles = new Map([["any", "Any game"]]);
  for (const { name, title } of rulesets) titles.set(name, title);
  if (!titles.has(linked)) titles.set(linked, linked);
  const games = select({ "aria-label": "Games of", onchange: search }, [...titles], linked);
  let sought = readForm();
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return search();
  };
  const form = h(
    "form",
    { class: "row", role: "search", onsubmit: submit },
    ...names,
    games,
    h("button", { class: "quiet" }, "Search"),
  );
  const list = h("div", { class: "games" });
  const note = h("p", { class: "empty", role: "status" }, "Loading…");
  const newer = h(
    "button",
    { class: "quiet", onclick: () => number > 1 && load(number - 1) },
    "Newer",
  );
  const older = h(
    "button",
    { class: "quiet", onclick: () => page.cursor && load(number + 1) },
    "Older",
  );
  const place = h("span", { class: "muted" });
  const pager = h("div", { class: "row pager", hidden: true }, newer, place, older);
  const heading = h("div", { class: "heading" }, h("h2", {}, "Archive"), form);
  const element = h("section", { "aria-label": "Archive" }, heading, list, note, pager);
  connection.whenOnline(() => load(number), signal);
  onResultsToggled(render, signal);

  function readForm() {
    const [player, opponent] = names.flatMap(({ value }) => value.trim() || []);
    return { player, opponent, ruleset: games.value };
  }

  function search() {
    sought = readForm();
    cursors = {};
    return load(1);
  }

  /** @param {number} wanted */
  async function load(wanted) {
    loading.abort();
    loading = new AbortController();
    const current = AbortSignal.any([signal, loading.signal]);
    const filter = { status: "ended", order: "ended", ...sought };
    /** @type {(from: number, pages: number) => Promise<Page>} */
    const read = async (from, pages) => {
      const fields = { ...filter, limit: pages * PAGE_SIZE, cursor: cursors[from] };
      const reply = await connection.request("list", fields, current);
      if (reply.cursor) cursors[from + pages] = reply.cursor;
      return reply;
    };
    // A shared address gives only the page's number, so the pages before it are read past.
    let reached = Math.max(
      1,
      ...Object.keys(cursors)
        .map(Number)
        .filter((n) => n <= wanted),
    );
    for (let stride = PAGES_IN_A_REQUEST; reached < wanted && stride > 0;) {
      const pages = Math.min(wanted - reached, stride);
      if ((await read(reached, pages)).cursor) reached += pages;
      else stride = Math.floor(pages / 2);
    }
    page = await read(reached, 1);
    number = reached;
    const { player = null, opponent = null, ruleset } = sought;
    const fields = { player, opponent, ruleset: ruleset === "any" ? null : ruleset };
    setQuery({ ...fields, page: number > 1 ? number : null }, { cursors });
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
    const { player, opponent, ruleset } = sought;
    const kind = ruleset === "any" ? "" : `${isolated(titles.get(ruleset) ?? "")} `;
    const against = opponent ? ` against ${isolated(opponent)}` : "";
    note.textContent = player
      ? `No ${kind}games of ${isolated(player)}${against}. The search takes a whole name.`
      : `No ${kind}game has ended yet.`;
    place.textContent = `Page ${number}`;
    set(newer, { "aria-disabled": String(number === 1) });
    set(older, { "aria-disabled": String(!page.cursor) });
    pager.hidden = number === 1 && !page.cursor;
  }

  return { element, refresh: () => number === 1 && load(1) };
}

/** @param {Summary} game */
function cells(game) {
  const title =
    game.kind === "game" ? matchTitle(game.players.map(({ name }) => name)) : dealingTitle(game);
  const what = [
    game.kind === "game" && isolated(game.title),
    game.packs > Number(game.kind === "game") && counted(game.packs, "pack"),
  ];
  const size = [...what, dateText(game.created_at)].filter(Boolean).join(" · ");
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
